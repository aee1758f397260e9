// What the task form holds, and the call that it stands for.

import { asTyped } from "./tasks-times.js";

/** @typedef {{ entity_id?: string, to?: string | null, above?: number | null, below?: number | null, for_seconds?: number }} Comparison */

/**
 * @typedef {object} Draft
 * @property {string} kind `remind` or `act`
 * @property {string} when `once`, `repeat` or `change`
 * @property {string} message
 * @property {string[]} target
 * @property {string} action
 * @property {Record<string, any>} data
 * @property {string} undo_after
 * @property {string} at
 * @property {string} time the time of day of a repeat
 * @property {string} repeat
 * @property {string} until
 * @property {Comparison} watch
 * @property {boolean} every_time
 * @property {string} check empty, `somebody`, `nobody` or `state`
 * @property {Comparison} only_if
 * @property {string} recipient
 * @property {boolean} nag
 */

/** What `task_open` returns. @typedef {Record<string, any>} Opened */

const BLANKED = "***";

// Fields that only make sense together, so a change to one sends them all.
const TOGETHER = [
  ["action", "target", "data"],
  ["watch", "to", "above", "below", "for_seconds"],
];
const CAN_BE_OFF = ["repeat", "until", "only_if", "undo_after"];

/** @type {(task: Opened) => Draft} */
export const draftOf = (task) => ({
  kind: task.target ? "act" : "remind",
  when: task.watch ? "change" : task.repeat ? "repeat" : "once",
  message: task.message ?? "",
  target: task.target ?? [],
  action: task.action ?? "",
  data: Object.fromEntries(Object.entries(task.data ?? {}).filter(([, value]) => value !== BLANKED)),
  undo_after: task.undo_after ?? "",
  at: asTyped(task.due),
  time: "",
  repeat: task.repeat ?? "",
  until: asTyped(task.until),
  watch: task.watch ?? {},
  every_time: task.every_time ?? false,
  check: !task.only_if ? "" : task.only_if.entity_id ? "state" : task.only_if.somebody ? "somebody" : "nobody",
  only_if: task.only_if?.entity_id ? task.only_if : {},
  recipient: task.recipient ?? "",
  nag: task.nag ?? false,
});

/** @param {Draft} draft */
function checkOf({ check, only_if: { entity_id: entityId, to, above, below } }) {
  if (check !== "state") return check && `${check} home`;
  const range = [above != null && `above ${above}`, below != null && `below ${below}`].filter(Boolean).join(" and ");
  return `${entityId} ${range || `is ${to}`}`;
}

/** @type {(draft: Draft) => Record<string, any>} */
function fieldsOf(draft) {
  const { kind, when, message, recipient, action, target, data, undo_after, until } = draft;
  const { entity_id: watch, ...condition } = draft.watch;
  const fields = {
    message: message.trim(),
    // With no text, a recipient is told of the change itself.
    recipient: recipient || (kind === "remind" && "me"),
    nag: draft.nag && (kind === "remind" || Boolean(message)),
    only_if: checkOf(draft),
    ...(kind === "act" && { action, target, data, undo_after }),
    ...(when === "once" && { at: draft.at }),
    ...(when === "repeat" && { repeat: draft.repeat, at: draft.time, until }),
    ...(when === "change" && { watch, ...condition, repeat: draft.every_time, until }),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value || value === 0));
}

/** Tells whether enough is filled in to say when it would run. @param {Draft} draft */
export function isTimed({ kind, when, at, repeat, watch, undo_after: undoAfter }) {
  return Boolean(when === "once" ? at || (kind === "act" && undoAfter) : when === "repeat" ? repeat : watch.entity_id);
}

/** Returns the key of the words for what has yet to be picked. @param {Draft} draft */
export function missingFrom({ kind, target, when, watch, check, only_if: { entity_id: entityId, to, above, below } }) {
  if ((kind === "act" && !target.length) || (when === "change" && !watch.entity_id)) return "task_needs_device";
  return check === "state" && !(entityId && (to || above != null || below != null)) && "task_needs_check";
}

/** Returns the call that makes a new task. @type {(draft: Draft) => [string, Record<string, any>]} */
export function addition(draft) {
  const { until, ...fields } = fieldsOf(draft);
  return draft.when === "change" ? ["task_watch", { ...fields, expires: until }] : ["task_schedule", { ...fields, until }];
}

/**
 * Returns only what differs, so that what the form cannot show of a task stays as it is.
 * @type {(before: Draft, draft: Draft) => Record<string, any>}
 */
export function changeFrom(before, draft) {
  const [old, fields] = [fieldsOf(before), fieldsOf(draft)];
  const changed = Object.keys({ ...old, ...fields }).filter((key) => JSON.stringify(old[key]) !== JSON.stringify(fields[key]));
  const groups = draft.when === "change" ? [TOGETHER[0], [...TOGETHER[1], "repeat", "until"]] : TOGETHER;
  const keys = changed.flatMap((key) => groups.find((group) => group.includes(key)) ?? key);
  const unset = (/** @type {string} */ key) => (CAN_BE_OFF.includes(key) ? "off" : key === "nag" ? false : undefined);
  return Object.fromEntries(keys.map((key) => [key, fields[key] ?? unset(key)]).filter(([, value]) => value !== undefined));
}

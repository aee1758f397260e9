// The form that adds or changes a task, and says what it would do as one types.

import { h, live, quiet, reasonOf } from "../dom.js";
import { dialog, field, select } from "../forms.js";
import { choices } from "./monitoring-choices.js";
import { actionFields, actionNames, actionsFor, comparisonFields } from "./tasks-devices.js";
import { addition, changeFrom, draftOf, isTimed, missingFrom } from "./tasks-draft.js";
import { moment, momentField } from "./tasks-times.js";

/** @import { App } from "../panel.js" */
/** @import { Choices } from "./monitoring-choices.js" */
/** @import { Subject } from "./tasks-devices.js" */
/** @import { Draft, Opened } from "./tasks-draft.js" */

/** @typedef {{ value: string, name: string }} Choice */
/** @typedef {{ summary: string, times: string[], expires: string | null, is_automation: boolean, needs_approval: boolean, notes: string[] }} Preview */

/**
 * @typedef {object} Form
 * @property {App} app
 * @property {Draft} draft
 * @property {Draft | undefined} before the task that is changed
 * @property {boolean} isOwner
 * @property {{ people: Choice[], rooms: Choice[] }} recipients
 * @property {Choices} offered the entities that can be picked
 * @property {Record<string, string>} names of actions and their fields
 * @property {Record<string, Subject>} subjects the entities that are compared
 * @property {(change: Partial<Draft>) => void} set
 */

const PREVIEW_AFTER_MS = 200;

export const EDITOR_STYLES = `
.pair { display: flex; flex-wrap: wrap; gap: 0 12px; }
.pair > * { flex: 1 1 200px; min-width: 0; }
.moment { display: flex; align-items: end; gap: 8px; margin-bottom: 12px; }
.moment .field { flex: 1; margin: 0; }
.moment > input { flex: none; width: 48px; }
.moment > input::-webkit-datetime-edit { display: none; }
.moment > input::-webkit-calendar-picker-indicator { margin: 0; }
@supports not selector(::-webkit-datetime-edit) { .moment > input { width: auto; } }
dialog:has(.task-preview) { scroll-padding-bottom: 140px; }
.task-preview { position: sticky; z-index: 1; bottom: -8px; min-height: 66px; margin: 12px 0 16px; padding: 12px; border-radius: 12px;
  background: color-mix(in srgb, var(--primary-color) 9%, var(--card-background-color));
  box-shadow: 0 4px 0 12px var(--card-background-color); }
@media (max-height: 520px) { .task-preview { position: static; } }
.task-preview .quiet { color: inherit; }
.task-preview ol { display: flex; flex-wrap: wrap; gap: 6px; margin: 6px 0 0; padding: 0; }
.task-preview li { display: block; padding: 0; border: 0; }
.task-preview .chip { display: inline-block; font-size: 13px; }
.task-more[open] summary { margin-bottom: 8px; }
`;

/**
 * @param {App} app
 * @param {string} [id] the task to change
 */
export async function openEditor(app, id) {
  /** @type {[Opened, Form["recipients"], Choices]} */
  const [task, recipients, offered] = await Promise.all([id ? app.call("task_open", { id }) : { is_owner: true }, app.call("task_recipients"), choices(app)]);
  const draft = draftOf(task);
  const before = id ? draftOf(task) : undefined;

  /** @type {(draft: Draft) => [string, Record<string, any>]} */
  const callFor = (one) => (before ? ["task_change", { id, ...changeFrom(before, one) }] : addition(one));
  const isUntouched = () => Boolean(before && !Object.keys(changeFrom(before, draft)).length);
  const preview = previewer(app, callFor);
  /** @type {Form} */
  const form = { app, draft, before, isOwner: task.is_owner, recipients, offered, names: {}, subjects: {}, set };
  const fields = live(() => [whatFields(form), whenFields(form), moreFields(form)]);

  /** @param {Partial<Draft>} change */
  function set(change) {
    Object.assign(draft, change);
    if (change.target) {
      const actions = actionsFor(app, draft.target);
      if (!actions.includes(draft.action)) Object.assign(draft, { action: actions[0] ?? "", data: {} });
    }
    const redraw = () => fields.update([draft, form.subjects, Object.keys(form.names).length]);
    redraw();
    lookUp(form, change).then(redraw);
    preview.follow(draft);
  }

  async function onsubmit() {
    const missing = missingFrom(draft);
    if (isUntouched()) return;
    if (missing) throw new Error(app.t(missing));
    await app.call(...callFor(draft));
    if (id) app.offerUndo(app.t("task_was_changed"), () => app.call("task_undo", { id }));
  }

  await lookUp(form, draft);
  set({});
  dialog(app, app.t(id ? "task_edit" : "task_add"), { body: [fields, preview.root], onsubmit });
}

/**
 * Fetches the words for the entities that were just picked. If that fails, the preview says why.
 * @param {Form} form
 * @param {Partial<Draft>} change
 */
async function lookUp({ app, names, subjects }, { target, watch, only_if: onlyIf }) {
  const unknown = [watch?.entity_id, onlyIf?.entity_id].flatMap((entityId) => (entityId && !subjects[entityId] ? [entityId] : []));
  await Promise.allSettled([
    target?.length && actionNames(app, target).then((more) => Object.assign(names, more)),
    ...unknown.map((entityId) => app.call("monitor_subject", { target: entityId }).then((subject) => (subjects[entityId] = subject))),
  ]);
}

/** @type {(form: Form, key: "kind" | "when" | "check", values: string[]) => HTMLElement} */
const choice = ({ app: { t }, draft, set }, key, values) =>
  field(t(`task_${key}`), select(values.map((value) => [value, t(`task_${key}_${value || "none"}`)]), draft[key], ({ target }) => set({ [key]: target.value })));

/** @type {(form: Form, key: "message" | "repeat" | "time" | "undo_after", label: string, more?: object) => HTMLElement} */
function input({ app, draft, set }, key, label, more) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => set({ [key]: target.value });
  return h("div", { key }, field(app.t(label), h("input", { value: draft[key], autocomplete: "off", oninput, ...more })));
}

/** @type {(form: Form, key: "nag" | "every_time") => HTMLElement} */
function tick({ app, draft, set }, key) {
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) => set({ [key]: target.checked });
  return h("div", { key }, field(app.t(`task_${key}`), h("input", { type: "checkbox", checked: draft[key], onchange })));
}

/** @param {Form} form */
function whatFields(form) {
  const { app, draft, before, isOwner } = form;
  const needsText = draft.when !== "change" || Boolean(before?.message);
  return h(
    "div",
    {},
    !before && choice(form, "kind", ["remind", "act"]),
    draft.kind === "remind"
      ? h("div", { key: "remind", class: "pair" }, input(form, "message", needsText ? "task_message" : "task_message_optional", { required: needsText, maxlength: 2000, autofocus: true }), recipientField(form))
      : isOwner && h("div", { key: "act" }, actionFields(form), input(form, "undo_after", "task_undo_after", { placeholder: app.t("task_length_example") })),
  );
}

/** @param {Form} form */
function recipientField({ app: { t }, draft, before, isOwner, recipients: { people, rooms }, set }) {
  const isOptional = draft.kind === "act" && !draft.message && !before?.recipient;
  /** @type {[string, string][]} */
  const options = [["me", t("task_for_me")], ["everyone", t("task_for_everyone")]];
  if (isOptional) options.unshift(["", t("task_for_nobody")]);
  for (const { value, name } of people) options.push([value, name]);
  for (const { value, name } of rooms) options.push([value, t("task_for_room", { name })]);
  return isOwner && field(t("task_recipient"), select(options, draft.recipient || options[0][0], ({ target }) => set({ recipient: target.value })));
}

/** @param {Form} form */
function whenFields(form) {
  const { app, draft, before, set } = form;
  // A task keeps its kind of trigger, and an action that repeats is an automation.
  const kinds = !before ? ["once", "repeat", "change"] : before.when === "change" || before.kind === "act" ? [] : ["once", "repeat"];
  const required = !(draft.kind === "act" && draft.undo_after);
  /** @type {Record<string, () => import("../patch.js").Child>} */
  const parts = {
    once: () => momentField(app, { label: app.t("task_at"), value: draft.at, required, onchange: (at) => set({ at }) }),
    repeat: () => [
      h("div", { class: "pair" }, input(form, "repeat", "task_repeat", { required: true, list: "repeats" }), input(form, "time", "task_time", { type: "time" })),
      h("datalist", { id: "repeats" }, app.t("task_repeat_examples").split(", ").map((text) => h("option", {}, text))),
    ],
    change: () => form.isOwner && watchFields(form),
  };
  return h("div", {}, kinds.length > 0 && choice(form, "when", kinds), h("div", { key: draft.when }, parts[draft.when]()));
}

/** @param {Form} form */
function watchFields(form) {
  const { app, draft, before, set } = form;
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => set({ watch: { ...draft.watch, for_seconds: Math.round(Number(target.value) * 60) } });
  const held = h("input", { type: "number", min: 0, step: "any", ".defaultValue": (before?.watch.for_seconds ?? 0) / 60 || "", oninput });
  return [
    comparisonFields(form, "watch"),
    field(app.t("task_held"), held),
    before?.kind !== "act" && tick(form, "every_time"),
  ];
}

/** @param {Form} form */
function moreFields(form) {
  const { app, draft, before, isOwner, set } = form;
  const isAct = draft.kind === "act";
  return h(
    "details",
    { class: "task-more", open: Boolean(before && (before.check || before.nag || before.until || (isAct && before.message))) },
    h("summary", {}, app.t("task_more")),
    isAct && h("div", { class: "pair" }, input(form, "message", "task_message_optional", { required: Boolean(before?.message), maxlength: 2000 }), recipientField(form)),
    (!isAct || draft.message) && tick(form, "nag"),
    (draft.when === "repeat" || (draft.when === "change" && isOwner)) &&
      momentField(app, { label: app.t("task_until"), value: draft.until, onchange: (until) => set({ until }) }),
    isOwner && choice(form, "check", ["", "somebody", "nobody", "state"]),
    isOwner && draft.check === "state" && comparisonFields(form, "only_if"),
  );
}

/**
 * Shows what the server makes of a draft, once the typing rests.
 * @param {App} app
 * @param {(draft: Draft) => [string, Record<string, any>]} callFor
 */
function previewer(app, callFor) {
  const shown = live((/** @type {Preview | string} */ answer) => (typeof answer === "string" ? quiet(answer) : described(app, answer)));
  /** @type {number | undefined} */
  let timer;
  let latest = 0;

  /** @type {(draft: Draft) => Promise<Preview | string>} */
  async function ask(draft) {
    const missing = isTimed(draft) ? missingFrom(draft) : "task_preview_how";
    if (missing) return app.t(missing);
    // The times can be shown before there is a text.
    const needsText = draft.kind === "remind" && draft.when !== "change" && !draft.message.trim();
    const [of, fields] = callFor(needsText ? { ...draft, message: "…" } : draft);
    return app.call("task_preview", { of, fields }).catch((error) => reasonOf(app, error));
  }

  /** @param {Draft} draft */
  function follow(draft) {
    const mine = ++latest;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const answer = await ask(draft);
      if (mine === latest) shown.update(answer);
    }, mine === 1 ? 0 : PREVIEW_AFTER_MS);
  }

  return { root: h("div", { class: "task-preview", role: "status" }, shown), follow };
}

/** @type {(app: App, preview: Preview) => import("../patch.js").Child} */
const described = (app, { summary, times, expires, is_automation: isAutomation, needs_approval: needsApproval, notes }) => [
  h("p", { class: "sentence" }, summary),
  times.length > 0 && h("ol", { "aria-label": app.t("task_next_times") }, times.map((time) => h("li", {}, h("span", { class: "chip accent" }, moment(app, time))))),
  quiet(expires && app.t("until", { time: moment(app, expires) })),
  quiet(isAutomation ? app.t("task_is_automation") : needsApproval && app.t("task_needs_approval")),
  notes.map(quiet),
];

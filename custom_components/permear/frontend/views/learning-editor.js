// The dialog that edits the personality, a person or the insights.

import { h, quiet } from "../dom.js";
import { dialog, field } from "../forms.js";
import { bullets, label, linesOf } from "./learning-fields.js";

/** @import { App } from "../panel.js" */
/** @import { Learned } from "./learning.js" */
/** @import { Fields } from "./learning-fields.js" */

/** @typedef {{ title: string, file: string, key?: string, fields: Fields }} Subject */

/** @type {Record<string, Fields>} */
const USUAL_FIELDS = {
  "soul.json": { name: "", mission: "", tone: "", values: [], behavior_rules: [] },
  "users.json": { response_style: "", interests: [], observed_patterns: [], restrictions: [] },
  "insights.json": { detected_patterns: [], pending_items: [], automation_suggestions: [] },
};

/** @type {(value: unknown) => boolean} */
const isText = (value) => typeof value === "string" && !value.includes("\n");

/** @type {(one: unknown, other: unknown) => boolean} */
const isSame = (one, other) => JSON.stringify(linesOf(one)) === JSON.stringify(linesOf(other));

/** @type {(lines: string[], others: string[]) => string[]} */
const without = (lines, others) => lines.filter((line) => !others.includes(line));

/**
 * Texts and lists of texts can be edited here. Any other value stays as its file has it.
 * @param {App} app
 * @param {Subject} subject
 */
export function edit(app, { title, file, key, fields }) {
  const { t } = app;
  const inputs = Object.entries({ ...USUAL_FIELDS[file], ...fields })
    .filter(([, value]) => isText(value) || (Array.isArray(value) && value.every(isText)))
    .map(([name, value]) => input(app, name, value));
  const newer = h("div");
  let stored = fields;

  async function onsubmit() {
    const changed = inputs.filter(({ name, read }) => !isSame(read(), stored[name]));
    if (!changed.length) return;
    const before = Object.fromEntries(changed.map(({ name }) => [name, stored[name] ?? null]));
    const after = Object.fromEntries(changed.map(({ name, read }) => [name, read()]));
    try {
      await app.call("profile_edit", { file, key, before, after });
    } catch (error) {
      if (/** @type {{ code?: string }} */ (error).code === "edit_collision") await catchUp();
      throw error;
    }
    app.offerUndo(t("profile_saved", { name: title }), () => app.call("profile_edit", { file, key, before: after, after: emptied(before, after) }));
  }

  // Saving again then keeps both people's work, wherever it can.
  async function catchUp() {
    const now = fieldsIn(await app.call("learning"), file, key);
    for (const { name, merge } of inputs) merge(stored[name], now[name]);
    newer.replaceChildren(differences(app, stored, now));
    stored = now;
  }

  dialog(app, title, { body: [inputs.map(({ root }) => root), newer], onsubmit });
}

/** Returns the earlier fields, with an empty value for each that was not there. @type {(before: Fields, after: Fields) => Fields} */
const emptied = (before, after) =>
  Object.fromEntries(Object.entries(before).map(([name, value]) => [name, value ?? after[name].slice(0, 0)]));

/** @type {(learned: Learned, file: string, key?: string) => Fields} */
function fieldsIn({ soul, insights, users }, file, key) {
  if (key) return users.find((user) => user.key === key)?.fields ?? {};
  return file === "soul.json" ? soul : insights;
}

/**
 * @param {App} app
 * @param {string} name
 * @param {string | string[]} value
 */
function input(app, name, value) {
  const isList = Array.isArray(value);
  const box = isList ? h("textarea", { rows: Math.min(value.length + 2, 8), value: value.join("\n") }) : h("input", { value });
  const read = () => (isList ? linesOf(box.value.split("\n").map((line) => line.trim())) : box.value);

  /** Takes in somebody else's change: line by line in a list, and in a text only if it is untouched. @type {(old: unknown, now: unknown) => void} */
  function merge(old, now) {
    const [mine, was, theirs] = [read(), old, now].map(linesOf);
    if (isSame(mine, was)) box.value = theirs.join(isList ? "\n" : " ");
    else if (isList) box.value = [...without(mine, without(was, theirs)), ...without(theirs, [...was, ...mine])].join("\n");
  }

  return { name, read, merge, root: field(isList ? app.t("one_a_line", { name: label(app, name) }) : label(app, name), box) };
}

/**
 * Lists every field that differs, whether or not it is being edited here.
 * @param {App} app
 * @param {Fields} old
 * @param {Fields} now
 */
function differences(app, old, now) {
  const { t } = app;
  const parts = Object.keys({ ...old, ...now })
    .filter((name) => !isSame(old[name], now[name]))
    .map((name) => {
      const [was, is] = [old[name], now[name]].map(linesOf);
      const lines = [
        ...without(was, is).map((text) => t("profile_removed", { text })),
        ...without(is, was).map((text) => t("profile_added", { text })),
      ];
      return [h("h4", {}, label(app, name)), bullets(lines.length ? lines : [t("profile_reordered")])];
    });
  return h("div", { class: "profile-differences" }, h("h3", {}, t("profile_changed")), parts, quiet(t("profile_merged")));
}

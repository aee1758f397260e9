// @ts-nocheck
// Who the assistant is, what it has concluded, and why.

import { button, card, h, list, live, quiet, row } from "../dom.js";
import { dialog, field } from "../forms.js";

const USUAL_FIELDS = {
  "soul.json": { name: "", mission: "", tone: "", values: [], behavior_rules: [] },
  "users.json": { response_style: "", interests: [], observed_patterns: [], restrictions: [] },
  "insights.json": { detected_patterns: [], pending_items: [], automation_suggestions: [] },
};

export function learning(app) {
  const { t } = app;
  const content = live(({ soul, insights, users, guidelines, compiles, is_admin: isAdmin }) => [
    h(
      "div",
      { class: "stack" },
      profile(app, t("insights"), { file: "insights.json", fields: insights, editable: isAdmin }),
      history(app, compiles, isAdmin),
    ),
    h(
      "div",
      { class: "stack" },
      profile(app, t("soul"), { file: "soul.json", fields: soul, editable: isAdmin }),
      users.map((user) => profile(app, user.name ?? t(`profile_${user.key}`, {}, user.key), { file: "users.json", ...user })),
      constitution(app, guidelines),
    ),
  ]);
  return {
    root: h("div", { class: "columns" }, content),
    refresh: async () => content.update(await app.call("learning")),
  };
}

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const label = ({ t }, name) => t(`field_${name}`, {}, name.replaceAll("_", " "));
const bullets = (items) => h("ul", { class: "bullets" }, items.map((item) => h("li", {}, asText(item))));

function described(app, fields) {
  return Object.entries(fields)
    .filter(([, value]) => value != null && value.length !== 0)
    .map(([name, value]) => [h("h3", {}, label(app, name)), Array.isArray(value) ? bullets(value) : h("p", {}, asText(value))]);
}

function profile(app, title, subject) {
  const parts = described(app, subject.fields);
  return card(
    title,
    parts.length ? parts : quiet(app.t("nothing_learned")),
    subject.editable && h("footer", {}, button(app, app.t("edit"), () => edit(app, title, subject))),
  );
}

// Texts and lists of texts can be edited here. Any other value stays as its file has it.
function edit(app, title, { file, key, fields }) {
  const { t } = app;
  const isText = (value) => typeof value === "string" && !value.includes("\n");
  const shown = Object.entries({ ...USUAL_FIELDS[file], ...fields })
    .filter(([, value]) => isText(value) || (Array.isArray(value) && value.every(isText)))
    .map(([name, value]) => ({
      name,
      value,
      input: isText(value)
        ? h("input", { value })
        : h("textarea", { rows: Math.min(value.length + 2, 8), value: value.join("\n") }),
    }));
  const newer = h("div");
  let before = fields;

  async function onsubmit() {
    const after = {};
    for (const { name, value, input } of shown) {
      const typed = isText(value) ? input.value : input.value.split("\n").map((line) => line.trim()).filter(Boolean);
      if (JSON.stringify(typed) !== JSON.stringify(value)) after[name] = typed;
    }
    const only = (values) => Object.fromEntries(Object.keys(after).map((name) => [name, values[name]]));
    if (!Object.keys(after).length) return;
    try {
      await app.call("profile_edit", { file, key, before: only(before), after });
    } catch (error) {
      if (error.code === "edit_collision") {
        const now = await app.call("learning");
        before = key ? now.users.find((user) => user.key === key).fields : now[file.replace(".json", "")];
        newer.replaceChildren(h("h3", {}, t("newer_version")), h("div", {}, described(app, only(before))), quiet(t("save_again")));
      }
      throw error;
    }
  }

  const inputs = shown.map(({ name, value, input }) =>
    field(isText(value) ? label(app, name) : t("one_a_line", { name: label(app, name) }), input),
  );
  dialog(app, title, { body: [inputs, newer], onsubmit });
}

function history(app, compiles, isAdmin) {
  const { t, when } = app;
  const evidence = (lines) => lines.length > 0 && h("details", {}, h("summary", {}, t("evidence")), bullets(lines));
  const undo = ([name, version]) =>
    button(app, t("undo_file", { name }), async () => /* eslint-disable-line no-alert */ confirm(t("undo_confirm", { name })) && app.call("memory_restore", { name, version }));
  const rows = compiles.map(({ time, changes, versions }) =>
    row(time,
      [h("h3", {}, when(time)), changes.length ? changes.map((change) => [h("p", {}, change.text), evidence(change.evidence)]) : quiet(t("no_changes"))],
      isAdmin && Object.entries(versions).map(undo),
    ),
  );
  return card(t("compiles"), list(rows, t("no_compiles")));
}

function constitution(app, guidelines) {
  const sections = Object.entries(guidelines).map(([name, section]) =>
    h("details", {}, h("summary", {}, asText(section?.purpose ?? name)), bullets([section?.rules ?? section].flat())),
  );
  return card(app.t("guidelines"), quiet(app.t("guidelines_fixed")), sections);
}

export const styles = ``;

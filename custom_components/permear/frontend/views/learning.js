// What PERMEAR has concluded and why, and how the assistant behaves.

import { button, card, h, list, live, quiet, row } from "../dom.js";
import { dialog, field } from "../forms.js";
import { edit } from "./learning-editor.js";
import { asText, bullets, label, linesOf } from "./learning-fields.js";

/** @import { App, View } from "../panel.js" */
/** @import { Subject } from "./learning-editor.js" */
/** @import { Fields } from "./learning-fields.js" */

/** @typedef {{ time: string, changes: { file: string, text: string, evidence: string[] }[], versions: Record<string, number> }} Review */

/**
 * @typedef {object} Learned
 * @property {boolean} is_admin
 * @property {Fields} soul
 * @property {Fields} insights
 * @property {Fields} guidelines
 * @property {{ key: string, name: string | null, fields: Fields, editable: boolean }[]} users
 * @property {Review[]} compiles
 */

/** @type {Record<string, string>} */
const PARTS = { "soul.json": "soul", "users.json": "profiles", "insights.json": "insights" };

export const styles = `
.review h3 { margin-top: 0; }
.review-part .bullets { margin-bottom: 8px; }
.profile-differences { padding: 1px 12px 12px; border-radius: 8px; background: color-mix(in srgb, var(--warning-color) 10%, transparent); }
.profile-differences h4 { margin: 8px 0 0; font-weight: 500; }
.profile-differences .quiet { margin-top: 8px; }
`;

/** @type {(app: App) => View} */
export function learning(app) {
  const { t } = app;
  const content = live((/** @type {Learned} */ { soul, insights, users, guidelines, compiles, is_admin: isAdmin }) => [
    h(
      "div",
      { class: "stack" },
      profile(app, { title: t("insights"), file: "insights.json", fields: insights }, isAdmin),
      card(t("compiles"), quiet(t("reviews_how")), list(compiles.map((one) => review(app, one, isAdmin)), t("no_compiles"))),
    ),
    h(
      "div",
      { class: "stack" },
      profile(app, { title: t("soul"), file: "soul.json", fields: soul }, isAdmin),
      users.map(({ key, name, fields, editable }) =>
        profile(app, { title: name ?? t(`profile_${key}`, {}, key), file: "users.json", key, fields }, editable),
      ),
      rules(app, guidelines),
    ),
  ]);
  return {
    root: h("div", { class: "columns" }, content),
    refresh: async () => content.update(await app.call("learning")),
  };
}

/**
 * @param {App} app
 * @param {Subject} subject
 * @param {boolean} isEditable
 */
function profile(app, subject, isEditable) {
  const parts = Object.entries(subject.fields)
    .filter(([, value]) => linesOf(value).length)
    .map(([name, value]) => h("div", { key: name }, h("h3", {}, label(app, name)), Array.isArray(value) ? bullets(value) : h("p", {}, asText(value))));
  return card(
    subject.title,
    parts.length ? parts : quiet(app.t("nothing_learned")),
    isEditable && h("footer", {}, button(app, app.t("edit"), () => edit(app, subject))),
  );
}

/**
 * @param {App} app
 * @param {Review} one
 * @param {boolean} isAdmin
 */
function review(app, one, isAdmin) {
  const { t, when } = app;
  const changes = one.changes.map(({ text, evidence }) =>
    h("div", { key: text }, h("p", {}, text), evidence.length > 0 && h("details", {}, h("summary", {}, t("evidence")), bullets(evidence))),
  );
  return row(
    one.time,
    h("div", { class: "review" }, h("h3", {}, when(one.time)), changes.length ? changes : quiet(t("no_changes"))),
    isAdmin && Object.keys(one.versions).length > 0 && button(app, t("review_take_back"), () => takeBack(app, one)),
  );
}

/**
 * Shows what would go before it goes, since a review cannot be brought back.
 * @param {App} app
 * @param {Review} one
 */
function takeBack(app, { changes, versions }) {
  const { t } = app;
  const parts = Object.keys(versions).map((file) => ({ file, box: h("input", { type: "checkbox", checked: true }) }));

  async function onsubmit() {
    /** @type {Learned} */
    const { compiles } = await app.call("learning");
    for (const { file, box } of parts) {
      // Had it been taken back already, the whole file would return to that version.
      const stands = compiles.some((other) => other.versions[file] === versions[file]);
      if (box.checked && stands) await app.call("memory_restore", { name: file, version: versions[file] });
    }
  }

  const body = parts.map(({ file, box }) =>
    h("div", { class: "review-part" }, field(t(PARTS[file]), box), bullets(changes.filter((change) => change.file === file).map(({ text }) => text))),
  );
  dialog(app, t("review_take_back_title"), { body: [quiet(t("review_take_back_how")), body], onsubmit, submit: t("review_take_back") });
}

/**
 * @param {App} app
 * @param {Fields} guidelines
 */
function rules({ t }, guidelines) {
  const sections = Object.entries(guidelines).map(([name, section]) =>
    h("details", { key: name }, h("summary", {}, asText(section?.purpose ?? name)), bullets(linesOf(section?.rules ?? section))),
  );
  return card(t("guidelines"), quiet(t("guidelines_fixed")), sections);
}

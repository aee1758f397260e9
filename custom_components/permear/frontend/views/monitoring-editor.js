// The dialogs that start a monitor and correct a role.

import { h, placeOf, quiet, reasonOf, warn } from "../dom.js";
import { dialog, entityPicker, field, select } from "../forms.js";
import { choices } from "./monitoring-choices.js";

/** @import { App } from "../panel.js" */

/** @typedef {{ entity_id: string, name: string, states: Record<string, string>, is_numeric: boolean, unit: string | null, role: string, role_reason: string, roles: string[] }} Subject */

/**
 * Changes a monitor, and offers to take that back.
 * @param {App} app
 * @param {{ target: string } & Record<string, unknown>} fields
 * @param {string} done
 */
export async function setMonitor(app, fields, done) {
  await app.call("monitor_set", fields);
  app.offerUndo(done, () => app.call("monitor_set", { target: fields.target, undo: true }));
}

/**
 * An entity picker, and below it the fields that suit what was picked.
 * @template {{ root: HTMLElement }} T
 * @param {App} app
 * @param {import("./monitoring-choices.js").Choices} offered
 * @param {(subject: Subject) => T} fieldsFor
 */
function subjectPicker(app, offered, fieldsFor) {
  const below = h("div");
  /** @type {{ subject: Subject, fields: T } | undefined} */
  let picked;
  const target = entityPicker(app, offered, async (entityId) => {
    picked = undefined;
    below.replaceChildren();
    if (!entityId) return;
    try {
      const subject = await app.call("monitor_subject", { target: entityId });
      if (target.value !== entityId) return;
      picked = { subject, fields: fieldsFor(subject) };
      below.replaceChildren(picked.fields.root);
      warn(placeOf(target));
    } catch (error) {
      warn(placeOf(target), reasonOf(app, error));
    }
  });

  function read() {
    if (!picked) throw new Error(app.t("monitor_needs_target"));
    return picked;
  }

  return { body: [target, below], read };
}

/** @param {App} app */
export async function startMonitor(app) {
  const { t } = app;
  const offered = await choices(app);
  const { body, read } = subjectPicker(app, offered, (subject) => conditionFields(app, subject, offered.is_admin));

  function onsubmit() {
    const { subject, fields } = read();
    return setMonitor(app, { target: subject.entity_id, ...fields.read() }, t("monitor_started", { name: subject.name }));
  }

  dialog(app, t("monitor_start"), { body, onsubmit, submit: t("monitor_submit") });
}

/**
 * @param {App} app
 * @param {Subject} subject
 * @param {boolean} isAdmin
 */
function conditionFields(app, { states, is_numeric: isNumeric, unit }, isAdmin) {
  const { t } = app;
  const limit = h("input", { type: "number", step: "any" });
  // A sensor of free text has no list of states.
  const state = Object.keys(states).length ? select(Object.entries(states), undefined) : h("input");
  const minutes = h("input", { type: "number", min: 0, max: 43200, step: 1 });
  const critical = h("input", { type: "checkbox" });
  const help = h("p", { class: "quiet help" }, t("monitor_usual_how"));
  const details = h(
    "fieldset",
    { hidden: true, disabled: true },
    isNumeric ? field(unit ? `${t("monitor_limit")} (${unit})` : t("monitor_limit"), limit) : field(t("monitor_state"), state),
    field(t("monitor_minutes"), minutes),
    isAdmin && [field(t("critical"), critical), quiet(t("monitor_critical_how"))],
  );
  const kinds = ["usual", ...(isNumeric ? ["above", "below"] : ["to"])];
  const kind = select(kinds.map((name) => [name, t(`monitor_when_${name}`)]), "usual", () => {
    details.hidden = details.disabled = kind.value === "usual";
    help.hidden = !details.hidden;
  });

  function read() {
    if (details.disabled) return {};
    const value = isNumeric ? limit.value : state.value;
    if (!value) throw new Error(t(isNumeric ? "monitor_needs_limit" : "monitor_needs_state"));
    return { [kind.value]: isNumeric ? Number(value) : value, for_seconds: Number(minutes.value) * 60, critical: critical.checked };
  }

  return { root: h("div", {}, field(t("monitor_when"), kind), help, details), read };
}

/**
 * Says what an entity is: the one given, or else one that is picked.
 * @param {App} app
 * @param {string} [entityId]
 */
export async function correctRole(app, entityId) {
  const { t } = app;
  const known = entityId && /** @type {Subject} */ (await app.call("monitor_subject", { target: entityId }));
  const own = known && { subject: known, fields: roleField(app, known) };
  const { body, read } = own
    ? { body: own.fields.root, read: () => own }
    : subjectPicker(app, await choices(app), (subject) => roleField(app, subject));

  function onsubmit() {
    const { subject, fields } = read();
    return app.call("monitor_set", { target: subject.entity_id, role: fields.role.value });
  }

  dialog(app, t("role_correct"), { body: [h("p", { class: "quiet help" }, t("role_how")), body], onsubmit });
}

/**
 * @param {App} app
 * @param {Subject} subject
 */
function roleField({ t }, { name, role: current, roles, role_reason: reason }) {
  const role = select(roles.map((one) => [one, t(`role_${one}`)]), current);
  role.required = true;
  return { root: h("div", {}, field(t("role_of", { name }), role), quiet(reason)), role };
}

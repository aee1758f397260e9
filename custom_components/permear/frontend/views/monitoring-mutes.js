// What is muted, and the dialogs that mute.

import { button, card, h, list, present, quiet, row } from "../dom.js";
import { dialog, entityPicker, field, select } from "../forms.js";
import { choices } from "./monitoring-choices.js";

/** @import { App } from "../panel.js" */
/** @import { Child } from "../patch.js" */

/** @typedef {{ id: string, text: string, until: string | null, for: string | null, needs_admin?: boolean }} Mute */

// Each is named by a translation, and sent as `until`.
const LENGTHS = { hours: "2 hours", day: "24 hours", week: "7 days", date: "", endless: "" };

/**
 * @param {App} app
 * @param {Mute[]} mutes
 */
export function mutesCard(app, mutes) {
  const { t, when } = app;
  const rows = mutes.map((mute) =>
    row(
      `${mute.id} ${mute.text}`,
      [h("p", {}, mute.text), quiet(present([t("muted_for", { name: mute.for }), mute.until && t("until", { time: when(mute.until) })]).join(" · "))],
      !mute.needs_admin && button(app, t("unmute"), () => change(app, { alert: mute.id, enabled: false }, "unmuted")),
    ),
  );
  return card(t("mutes"), list(rows, t("no_mutes")), h("footer", {}, button(app, t("mute_something"), () => muteSomething(app))));
}

/**
 * @param {App} app
 * @param {object} fields
 * @param {string} done names what the undo bar says
 */
async function change(app, fields, done) {
  const { id, text } = await app.call("alert_mute", fields);
  app.offerUndo(app.t(done, { text }), () => app.call("alert_mute", { alert: id, undo: true }));
}

/**
 * @param {App} app
 * @param {{ id: string, text: string, critical: boolean }} alert
 */
export async function muteAlert(app, { id, text, critical }) {
  const { is_admin: isAdmin } = await choices(app);
  const body = [h("p", {}, text), h("p", { class: "quiet help" }, app.t(critical ? "mute_critical_how" : "mute_alert_how"))];
  ask(app, { title: app.t("mute_alert"), body, isAdmin, critical, subject: () => ({ alert: id }) });
}

/** @param {App} app */
async function muteSomething(app) {
  const { t } = app;
  const offered = await choices(app);
  const target = entityPicker(app, offered);
  const topic = h("input", { maxlength: 200, placeholder: t("mute_topic_example") });

  function subject() {
    if (Boolean(target.value) === Boolean(topic.value.trim())) throw new Error(t("mute_one_subject"));
    return target.value ? { target: target.value } : { topic: topic.value };
  }

  const body = [h("p", { class: "quiet help" }, t("mute_something_how")), target, field(t("mute_topic"), topic)];
  ask(app, { title: t("mute_something"), body, isAdmin: offered.is_admin, subject });
}

/**
 * Asks for how long and for whom, then mutes.
 * @param {App} app
 * @param {{ title: string, body: Child, isAdmin: boolean, critical?: boolean, subject: () => object }} options
 */
function ask(app, { title, body, isAdmin, critical = false, subject }) {
  const { t } = app;
  const names = critical ? ["hours", "day"] : Object.keys(LENGTHS);
  const lastDay = h("input", { type: "date" });
  const date = h("div", { hidden: true }, field(t("mute_last_day"), lastDay));
  const length = select(
    names.map((name) => [name, t(`mute_length_${name}`)]),
    critical ? "hours" : "day",
    ({ target }) => (date.hidden = target.value !== "date"),
  );
  const everyone = h("input", { type: "checkbox" });

  function onsubmit() {
    if (!date.hidden && !lastDay.value) throw new Error(t("mute_needs_day"));
    const until = date.hidden ? Reflect.get(LENGTHS, length.value) : lastDay.value;
    return change(app, { ...subject(), until, everyone: everyone.checked }, "muted");
  }

  const whom = isAdmin ? field(t("mute_everyone"), everyone) : quiet(t("mute_only_you"));
  dialog(app, title, { body: [body, field(t("mute_length"), length), date, whom], onsubmit, submit: t("mute") });
}

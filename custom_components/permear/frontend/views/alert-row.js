// One alert as a row of a list, with its chart and its way to mute it.

import { button, chip, h, quiet, row } from "../dom.js";
import { alertChart } from "./alert-chart.js";
import { muteAlert } from "./monitoring-mutes.js";

/** @import { App } from "../panel.js" */

/**
 * An item of `status` (alerts).
 * @typedef {object} Alert
 * @property {string} id
 * @property {string} time
 * @property {string} text
 * @property {"sent" | "held_back"} status
 * @property {string} reason
 * @property {boolean} critical
 * @property {boolean} muted
 * @property {boolean} ongoing
 * @property {boolean} [has_chart]
 * @property {boolean} [needs_admin] to mute it
 */

/**
 * @param {App} app
 * @param {Alert} alert
 */
export function alertRow(app, alert) {
  const { t, when } = app;
  const isSent = alert.status === "sent";
  const mayMute = !alert.muted && !alert.needs_admin && (alert.ongoing || !alert.critical);
  const item = row(
    alert.id,
    [h("p", {}, alert.text), quiet(isSent ? when(alert.time) : `${when(alert.time)} · ${alert.reason}`)],
    alert.critical && chip(t("critical"), "error"),
    alert.ongoing && chip(t("alert_ongoing"), "warning"),
    !isSent && chip(t("alert_held_back")),
    alert.muted && chip(t("alert_muted")),
    mayMute && button(app, t("mute"), () => muteAlert(app, alert)),
  );
  if (alert.has_chart) item.append(h("div", { style: "flex-basis: 100%" }, alertChart(app, alert)));
  return item;
}

// What needs me now, what is coming, and what happened.

import { button, card, chip, h, list, live, present, quiet, row } from "../dom.js";
import { muteAlert } from "./monitoring-mutes.js";
import { approvalRows } from "./tasks-approvals.js";
import { openEditor } from "./tasks-editor.js";
import { apartFromOpen, outcomeRow, reminderRow, taskRow } from "./tasks-rows.js";
import { dateAtHome, moment } from "./tasks-times.js";
import { SYSTEM_STYLES, checklist, problemRows, system, week } from "./today-system.js";

/** @import { App } from "../panel.js" */
/** @import { Approvals } from "./tasks-approvals.js" */
/** @import { TaskList } from "./tasks-rows.js" */
/** @import { System } from "./today-system.js" */

/** @typedef {{ id: string, time: string, text: string, critical: boolean, ringing: boolean, acknowledged: boolean, needs_admin?: boolean }} Alert */

/**
 * @typedef {object} Happenings
 * @property {Alert[]} alerts those that still hold
 * @property {{ time: string, detail: string, count?: number }[]} events today's latest
 * @property {{ time: string, text: string } | null} briefing
 */

/** @typedef {System & Happenings} Overview */

const MOST_COMING = 5;

export const styles = `${SYSTEM_STYLES}
.today-alarm { padding: 0 12px; margin-bottom: 8px; font-weight: 500; border-radius: 8px; background: color-mix(in srgb, var(--error-color) 14%, transparent); }
.today-alarm .quiet { color: inherit; font-weight: 400; }
.today-events li { flex-wrap: nowrap; align-items: baseline; padding: 2px 0; border: 0; }
.today-events time { color: var(--secondary-text-color); font-variant-numeric: tabular-nums; }
.today-links { justify-content: space-between; }
`;

/** @param {App} app */
export function today(app) {
  const content = live((/** @type {[Overview, Approvals, TaskList]} */ [overview, approvals, tasks]) => [
    needsMe(app, overview, approvals, tasks),
    overview.is_admin && checklist(app, overview.checklist),
    h("div", { class: "columns" }, coming(app, tasks), happened(app, overview, tasks)),
    h("div", { class: "columns" }, week(app, overview.week), system(app, overview)),
  ]);
  return {
    root: h("div", { class: "stack" }, content),
    refresh: async () => content.update(await Promise.all([app.call("overview"), app.call("approval_list"), app.call("task_list")])),
  };
}

/** @type {(app: App, overview: Overview, approvals: Approvals, tasks: TaskList) => HTMLElement} */
function needsMe(app, overview, approvals, { open, undelivered }) {
  const { t } = app;
  const alarms = overview.alerts.filter(({ critical }) => critical).map((alert) => alertRow(app, alert));
  const nagging = open.filter((task) => task.is_nagging);
  // A reminder that found no phone needs only one row.
  const messages = undelivered.filter(({ text }) => !nagging.some(({ title }) => title === text));
  const rows = present([
    approvals.is_admin && approvalRows(app, approvals),
    overview.alerts.filter(({ critical }) => !critical).map((alert) => alertRow(app, alert)),
    nagging.map((task) => reminderRow(app, task)),
    messages.map(({ id, text, time }) =>
      row(`message ${id}`, [h("p", {}, text), quiet(t("today_undelivered", { time: moment(app, time) }))], button(app, t("dismiss"), () => app.call("message_dismiss", { id }))),
    ),
    problemRows(app, overview),
  ]);
  const count = alarms.length + rows.length;
  return card(
    [t("today_needs_you"), count > 0 && chip(count, alarms.length ? "error" : "warning")],
    alarms.length > 0 && h("ul", { key: "alarms", class: "today-alarm" }, alarms),
    list(rows, count ? undefined : t("today_nothing_needed")),
  );
}

/** @type {(app: App, alert: Alert) => HTMLElement} */
function alertRow(app, alert) {
  const { t } = app;
  const { id, text, time, critical, ringing, acknowledged } = alert;
  return row(
    `alert ${id}`,
    [h("p", {}, text), quiet(moment(app, time))],
    acknowledged && chip(t("today_acknowledged")),
    ringing && button(app, t("today_acknowledge"), () => app.call("alarm_acknowledge", { id }), "primary"),
    !critical && !alert.needs_admin && button(app, t("mute"), () => muteAlert(app, alert)),
  );
}

/** @type {(app: App, tasks: TaskList) => HTMLElement} */
function coming(app, tasks) {
  const { t } = app;
  // What has a time comes first. A watcher's place in the list is only when it ends.
  const pending = apartFromOpen(tasks).pending.toSorted((a, b) => Number(!a.due) - Number(!b.due));
  return card(
    t("today_coming"),
    list(pending.slice(0, MOST_COMING).map((task) => taskRow(app, task)), t("no_tasks")),
    h(
      "footer",
      { class: "today-links" },
      pending.length > MOST_COMING && h("a", { href: "/permear/tasks" }, t("today_all_tasks", { count: pending.length })),
      h("span", { class: "gap" }),
      button(app, t("task_add"), () => openEditor(app)),
    ),
  );
}

/** @type {(app: App, overview: Overview, tasks: TaskList) => HTMLElement} */
function happened(app, { events, briefing }, tasks) {
  const { t } = app;
  const rows = [
    ...tasks.open.filter((task) => !task.is_nagging).map((task) => reminderRow(app, task)),
    ...apartFromOpen(tasks).over.filter(({ finished }) => finished.startsWith(dateAtHome(app))).map((task) => outcomeRow(app, task)),
  ];
  const lines = events.map(({ time, detail }) => h("li", {}, h("time", {}, time), h("p", {}, detail)));
  return card(
    t("today_happened"),
    list(rows, lines.length ? undefined : t("today_nothing_happened")),
    lines.length > 0 && [h("h3", {}, t("today_events")), h("ul", { key: "events", class: "today-events" }, lines)],
    h("h3", {}, t("last_briefing")),
    briefing ? [h("p", {}, briefing.text), quiet(moment(app, briefing.time))] : quiet(t("no_briefing")),
  );
}

// A task's row with what can be done to it, for the Tasks and Today views.

import { button, chip, h, quiet, row } from "../dom.js";
import { dialog } from "../forms.js";
import { openEditor } from "./tasks-editor.js";
import { moment, momentField } from "./tasks-times.js";

/** @import { App } from "../panel.js" */

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} status
 * @property {string} summary
 * @property {string} title what it does, without when
 * @property {string} [due]
 * @property {string} [starts]
 * @property {string} [expires]
 * @property {string} [until]
 * @property {string | true} [repeat]
 * @property {string | null} sent
 * @property {boolean} is_nagging
 * @property {boolean} can_change
 * @property {boolean} can_skip
 * @property {boolean} can_finish
 */

/** @typedef {{ id: string, status: string, summary: string, finished: string }} Outcome */

/**
 * @typedef {object} TaskList
 * @property {Task[]} items
 * @property {Task[]} open the reminders that were sent, and are not done
 * @property {Outcome[]} recent
 * @property {{ id: string, time: string, text: string }[]} undelivered
 */

/** @type {Record<string, string>} */
const TINTS = { done: "ok", on: "ok", failed: "error", missed: "warning", awaiting_approval: "warning" };

/** @type {(app: App, status: string) => HTMLElement} */
export const statusChip = ({ t }, status) => chip(t(`status_${status}`, {}, status), TINTS[status]);

/**
 * Does something to a task, and offers to take it back.
 * @param {App} app
 * @param {Task} task
 * @param {"cancelled" | "skipped" | "paused" | "done"} what
 * @param {object} [change] without one, the task is cancelled
 */
async function act(app, { id, title }, what, change) {
  await app.call(change ? "task_change" : "task_cancel", { id, ...change });
  app.offerUndo(app.t(`task_was_${what}`, { title }), () => app.call("task_undo", { id }));
}

/** @type {(app: App, task: Task) => HTMLElement} */
const doneButton = (app, task) => button(app, app.t("task_finish"), () => act(app, task, "done", { done: true }));

/** @type {(app: App, task: Task) => void} */
function pause(app, task) {
  let until = "";
  dialog(app, app.t("task_pause_title", task), {
    body: [momentField(app, { label: app.t("task_pause_until"), value: "", required: true, onchange: (text) => (until = text) }), quiet(app.t("task_pause_how"))],
    submit: app.t("task_pause"),
    onsubmit: () => act(app, task, "paused", { pause_until: until }),
  });
}

/** A task that has something left to do. @type {(app: App, task: Task) => HTMLElement} */
export function taskRow(app, task) {
  const { t } = app;
  const end = task.expires ?? task.until;
  const details = [task.due && moment(app, task.due), task.repeat !== true && task.repeat, end && t("until", { time: moment(app, end) })];
  const waits = !task.due || Boolean(task.repeat);
  return row(
    task.id,
    [h("p", { class: "sentence" }, task.due ? task.title : task.summary), quiet([...details, t("task", task)].filter(Boolean).join(" · "))],
    task.status !== "scheduled" && statusChip(app, task.status),
    h(
      "div",
      { class: "task-actions" },
      task.can_finish && !waits && doneButton(app, task),
      task.can_change && task.can_skip && button(app, t("task_skip"), () => act(app, task, "skipped", { skip: true })),
      task.can_change && waits && button(app, t("task_pause"), () => pause(app, task)),
      task.can_change && button(app, t("edit"), () => openEditor(app, task.id)),
      task.status !== "running" && button(app, t("task_cancel"), () => act(app, task, "cancelled"), "danger"),
    ),
  );
}

/** A reminder that was sent. @type {(app: App, task: Task) => HTMLElement} */
export const reminderRow = (app, task) =>
  row(
    `sent ${task.id}`,
    [h("p", {}, task.title), quiet(task.sent && app.t("task_reminded", { time: moment(app, task.sent) }))],
    button(app, app.t("task_snooze"), () => app.call("task_change", { id: task.id, snooze: "10 minutes" })),
    doneButton(app, task),
  );

/** @type {(app: App, task: Outcome) => HTMLElement} */
export const outcomeRow = (app, { id, summary, finished, status }) =>
  row(id, [h("p", { class: "sentence" }, summary), quiet(moment(app, finished))], statusChip(app, status));

/** Leaves out the reminders that have a row of their own. @type {(tasks: TaskList) => { pending: Task[], over: Outcome[] }} */
export function apartFromOpen({ items, open, recent }) {
  const ids = new Set(open.map(({ id }) => id));
  return { pending: items.filter(({ id, repeat }) => repeat || !ids.has(id)), over: recent.filter(({ id }) => !ids.has(id)) };
}

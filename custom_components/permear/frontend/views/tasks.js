// Reminders and tasks, the requests that wait for an admin, and PERMEAR's automations.

import { button, card, h, list, live, quiet, row } from "../dom.js";
import { APPROVAL_STYLES, approvalRows } from "./tasks-approvals.js";
import { EDITOR_STYLES, openEditor } from "./tasks-editor.js";
import { apartFromOpen, outcomeRow, reminderRow, statusChip, taskRow } from "./tasks-rows.js";
import { moment } from "./tasks-times.js";

/** @import { App } from "../panel.js" */
/** @import { Approvals } from "./tasks-approvals.js" */
/** @import { TaskList } from "./tasks-rows.js" */

/** @typedef {{ items: { id: string, alias: string, status: string, last_run: string | null }[] }} Automations */

export const styles = `${APPROVAL_STYLES}${EDITOR_STYLES}
.task-actions { display: flex; flex-wrap: wrap; justify-content: end; }
.task-actions button { padding: 0 8px; }
.task-add { display: flex; justify-content: end; }
`;

/** @param {App} app */
export function tasks(app) {
  const { t } = app;
  const content = live((/** @type {[Approvals, TaskList, Automations]} */ [approvals, all, made]) => {
    const { pending, over } = apartFromOpen(all);
    return [
      approvals.items.length > 0 && card(t("waiting_for_approval"), list(approvalRows(app, approvals))),
      all.open.length > 0 && card(t("tasks_open"), list(all.open.map((task) => reminderRow(app, task)))),
      card(t("pending_tasks"), list(pending.map((task) => taskRow(app, task)), t("no_tasks"))),
      h(
        "div",
        { class: "columns" },
        automations(app, made, approvals.is_admin),
        over.length > 0 && card(t("recent_tasks"), list(over.map((task) => outcomeRow(app, task)))),
      ),
    ];
  });
  const add = h("div", { class: "task-add" }, button(app, t("task_add"), () => openEditor(app), "primary"));
  return {
    root: h("div", { class: "stack" }, add, content),
    refresh: async () => content.update(await Promise.all([app.call("approval_list"), app.call("task_list"), app.call("status", { topic: "automations" })])),
  };
}

/** @type {(app: App, automations: Automations, isAdmin: boolean) => HTMLElement} */
function automations(app, { items }, isAdmin) {
  const { t } = app;
  const rows = items.map(({ id, alias, status, last_run: lastRun }) =>
    row(
      id,
      [
        h("p", {}, isAdmin ? h("a", { href: `/config/automation/edit/${encodeURIComponent(id)}` }, alias) : alias),
        quiet(lastRun ? t("last_run", { time: moment(app, lastRun) }) : t("never_ran")),
      ],
      statusChip(app, status),
      button(app, t("ask_to_remove"), () => app.call("automation_remove", { id })),
    ),
  );
  return card(t("automations"), list(rows, t("no_automations")));
}

// @ts-nocheck
// What is pending, what waits for an admin, and PERMEAR's automations.

import { button, card, chip, h, list, live, quiet, row, warn } from "../dom.js";

const TINTS = { done: "ok", on: "ok", failed: "error", missed: "warning", awaiting_approval: "warning" };

export function tasks(app) {
  const requests = live((data) => approvals(app, data));
  const pending = live((data) => taskCards(app, data));
  const made = live((data) => automations(app, data));
  return {
    root: h("div", { class: "stack" }, requests, h("div", { class: "columns" }, h("div", { class: "stack" }, pending), made)),
    async refresh() {
      const answers = await Promise.all([
        app.call("approval_list"),
        app.call("status", { topic: "tasks" }),
        app.call("status", { topic: "automations" }),
      ]);
      answers[2].isAdmin = answers[0].is_admin;
      [requests, pending, made].forEach((part, index) => part.update(answers[index]));
    },
  };
}

function approvals(app, { items, total, is_admin: isAdmin }) {
  const { t } = app;
  const decide = (id, approve) => async () => {
    const { failure } = await app.decide(id, approve).catch((error) => ({ failure: error.message ?? error }));
    warn(app.problem, failure && t("approval_failed", { id, reason: failure }));
  };
  const rows = items.map(({ id, text, exact }) =>
    row(id,
      [h("p", {}, text), h("details", {}, h("summary", {}, t("exact")), h("pre", {}, exact))],
      isAdmin && [button(app, t("decline"), decide(id, false), "danger"), button(app, t("approve"), decide(id, true), "primary")],
    ),
  );
  return card(t("waiting_for_approval"), list(rows, total ? t("others_waiting", { count: total }) : t("no_approvals")));
}

function taskCards(app, { items, recent, undelivered }) {
  const { t, when } = app;
  const status = (task) => chip(t(`status_${task.status}`), TINTS[task.status]);
  const pending = items.map((task) =>
    row(task.id,
      [h("p", { class: "sentence" }, task.summary), quiet([t("task", task), task.expires && t("until", { time: when(task.expires) })].filter(Boolean).join(" · "))],
      task.status !== "scheduled" && status(task),
      button(app, t("cancel"), () => app.call("task_cancel", { id: task.id })),
    ),
  );
  const over = recent.map((task) => row(task.id, [h("p", { class: "sentence" }, task.summary), quiet(when(task.finished))], status(task)));
  const waiting = undelivered.map(({ id, text, time }) =>
    row(id, [h("p", {}, text), quiet(when(time))], button(app, t("dismiss"), () => app.call("message_dismiss", { id }))),
  );
  return [
    card(t("pending_tasks"), list(pending, t("no_tasks"))),
    waiting.length > 0 && card(t("undelivered"), list(waiting)),
    over.length > 0 && card(t("recent_tasks"), list(over)),
  ];
}

function automations(app, { items, isAdmin }) {
  const { t, when } = app;
  const rows = items.map(({ id, alias, status, last_run: lastRun }) =>
    row(id,
      [
        h("p", {}, isAdmin ? h("a", { href: `/config/automation/edit/${encodeURIComponent(id)}` }, alias) : alias),
        quiet(lastRun ? t("last_run", { time: when(lastRun) }) : t("never_ran")),
      ],
      chip(t(`status_${status}`, {}, status), TINTS[status]),
      button(app, t("ask_to_remove"), () => app.call("automation_remove", { id })),
    ),
  );
  return card(t("automations"), list(rows, t("no_automations")));
}

export const styles = ``;

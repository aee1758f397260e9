// @ts-nocheck
// What is watched, what was told or held back, and the journal.

import { attempt, button, card, chip, h, list, live, placeOf, quiet, row } from "../dom.js";
import { field, select } from "../forms.js";

const MOST_ALERTS = 100;
const PAGE = 200;

export function monitoring(app) {
  const wanted = { days_ago: 0, limit: PAGE };
  const ask = (change) => {
    Object.assign(wanted, change);
    return app.refresh();
  };
  const told = live((data) => alerts(app, data));
  const watched = live((data) => monitors(app, data));
  const logged = live((data) => journal(app, data, ask));
  return {
    root: h("div", { class: "columns" }, h("div", { class: "stack" }, told, watched), logged),
    async refresh() {
      const asked = { ...wanted };
      const answers = await Promise.all([
        app.call("status", { topic: "alerts" }),
        app.call("status", { topic: "monitors" }),
        app.call("journal_day", asked).then((day) => ({ ...day, ...asked })),
      ]);
      [told, watched, logged].forEach((part, index) => part.update(answers[index]));
    },
  };
}

const scrolling = (content) => h("div", { class: "scroll", tabindex: 0 }, content);

function alerts(app, { items, mutes }) {
  const { t, when } = app;
  const rows = items.slice(0, MOST_ALERTS).map((alert) =>
    row(alert.id,
      [h("p", {}, alert.text), quiet(`${when(alert.time)} · ${alert.reason}`)],
      chip(t(`alert_${alert.status}`), alert.status !== "sent" ? "" : alert.critical ? "error" : "warning"),
      !alert.critical && !alert.muted && button(app, t("mute"), () => app.call("alert_mute", { alert: alert.id })),
    ),
  );
  const muted = mutes.map(({ id, text, until, for: name }) =>
    row(id,
      [h("p", {}, text), quiet(t("muted_for", { name })), until && quiet(t("until", { time: when(until) }))],
      button(app, t("undo"), () => app.call("alert_mute", { alert: id, enabled: false })),
    ),
  );
  return [card(t("alerts"), scrolling(list(rows, t("no_alerts")))), card(t("mutes"), list(muted, t("no_mutes")))];
}

function monitors(app, { items }) {
  const { t } = app;
  const rows = items.map(({ entity_id: target, name, state, conditions = [], ...cast }) =>
    row(target,
      [
        h("p", {}, name),
        conditions.map(({ text, owner }) => quiet([t("alert_when", { text }), owner].filter(Boolean).join(" · "))),
        cast.role && roleChoice(app, target, name, cast),
      ],
      conditions.some(({ critical }) => critical) && chip(t("critical"), "error"),
      state && chip(state),
      button(app, t("stop"), () => app.call("monitor_set", { target, enabled: false })),
    ),
  );
  return card(t("monitored"), scrolling(list(rows, t("no_monitors"))));
}

function roleChoice(app, target, name, { role, roles, role_reason: reason }) {
  const choices = [...new Set([role, ...roles])].map((one) => [one, app.t(`role_${one}`)]);
  const control = select(choices, role, ({ target: chosen }) =>
    attempt(app, placeOf(chosen), () => app.call("monitor_set", { target, role: chosen.value })),
  );
  control.setAttribute("aria-label", app.t("role_of", { name }));
  return [control, quiet(reason)];
}

function journal(app, { days, items, total, days_ago: daysAgo, limit }, ask) {
  const { t, weekday } = app;
  const choices = days.map((date, ago) => [ago, ago ? `${weekday(date)} ${date}` : t("today")]);
  const cause = (entry) => entry.by ?? (entry.cause && entry.cause !== "unknown" && t(`cause_${entry.cause}`));
  const rows = items.map((entry) =>
    row("",
      [h("p", {}, entry.summary ? `${entry.name ?? t("someone")}: “${entry.summary}”` : entry.detail), quiet(entry.reply ?? cause(entry))],
      entry.count > 1 && chip(`${entry.count}×`),
      entry.type === "alert" && chip(t("alert"), "warning"),
      quiet(entry.time),
    ),
  );
  return card(
    t("journal"),
    field(t("day"), select(choices, daysAgo, ({ target }) => ask({ days_ago: Number(target.value), limit: PAGE }))),
    list(rows, t("no_events")),
    total > items.length && button(app, t("show_more"), () => ask({ limit: Math.min(limit + PAGE, 5000) })),
  );
}

export const styles = ``;

// The Today view's parts about Home Assistant and PERMEAR themselves.

import { button, card, chip, h, list, quiet, row } from "../dom.js";
import { dialog } from "../forms.js";

/** @import { App } from "../panel.js" */

/** @typedef {{ name?: string, source?: string, count?: number, percent?: number | null, latest?: string, text?: string, fix?: string }} Problem */
/** @typedef {{ date: string, events: number, sent: number, held: number }} Day */

/**
 * @typedef {object} System
 * @property {boolean} is_admin
 * @property {Record<string, Problem[]>} health
 * @property {Record<string, boolean>} checklist
 * @property {Day[]} week
 * @property {number} memories
 * @property {{ used: number, limit: number }} model_calls
 * @property {{ mode: string, step: string | null, progress: number | null }} search
 */

const SETTINGS = "/config/integrations/integration/permear";
const STEPS = { agent: "/config/integrations/dashboard", model: SETTINGS, messages: SETTINGS };
/** Where an admin deals with each kind of problem. @type {Record<string, string>} */
const PLACES = {
  self_errors: "/config/logs",
  errors: "/config/logs",
  unavailable: "/config/devices/dashboard",
  batteries: "/config/devices/dashboard",
  repairs: "/config/repairs",
  updates: "/config/updates",
};
const BAR_PIXELS = 48;

export const SYSTEM_STYLES = `
.week-chart { display: grid; grid-template-columns: repeat(7, 1fr); gap: 4px; font-size: 12px; text-align: center; }
.week-chart .bars { display: flex; justify-content: center; align-items: end; gap: 3px; height: ${BAR_PIXELS + 20}px; border-bottom: var(--line); }
.week-chart .bar { flex: 0 1 20px; }
.week-chart .bar div, .week-key::before { border-radius: 3px 3px 0 0; background: var(--tint, var(--disabled-text-color)); }
.week-key { margin-inline-end: 16px; }
.week-key::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-inline-end: 6px; border-radius: 3px; }
`;

/** The steps of the set-up that are still to do, if any. @param {App} app @param {System["checklist"]} done */
export function checklist({ t }, done) {
  const rows = Object.entries(STEPS)
    .filter(([step]) => !done[step])
    .map(([step, href]) => row(step, [h("p", {}, h("a", { href }, t(`step_${step}`))), quiet(t(`step_${step}_how`))]));
  return rows.length > 0 && card(t("getting_started"), list(rows));
}

/** @type {(app: App, system: System, kinds: string[]) => HTMLElement[]} */
function healthRows({ t }, { health, is_admin: isAdmin }, kinds) {
  return kinds.flatMap((kind) =>
    health[kind].map(({ name, source, latest, percent, count, text, fix }, index) => {
      const detail = latest ?? (percent == null ? source && count && `${count}×` : `${percent} %`);
      const title = [name ?? source, detail].filter(Boolean).join(" · ");
      return row(
        `${kind} ${name ?? source} ${index}`,
        [h("p", {}, isAdmin ? h("a", { href: PLACES[kind] }, title) : title), quiet(text), quiet(fix)],
        chip(t(`health_${kind}`), { self_errors: "error", updates: "accent" }[kind] ?? "warning"),
      );
    }),
  );
}

/** The problems that the user can do something about. Anyone can change a battery. @type {(app: App, system: System) => HTMLElement[]} */
export const problemRows = (app, data) =>
  healthRows(app, data, data.is_admin ? ["self_errors", "unavailable", "batteries", "repairs"] : ["unavailable", "batteries"]);

/** @type {(app: App, system: System) => HTMLElement} */
export function system(app, data) {
  const { t } = app;
  const { memories, model_calls: calls, search } = data;
  const searching = t(`search_${search.step ?? search.mode}`, { percent: search.progress ?? 0 });
  const test = () =>
    dialog(app, t("test_alert"), { body: h("p", {}, t("test_alert_how")), submit: t("today_ring"), onsubmit: () => app.call("alert_test") });
  return card(
    t("today_system"),
    list([
      row("memories", [h("p", {}, t("household_memories")), quiet(searching), search.step && h("progress", { value: search.progress ?? 0, max: 100, "aria-label": searching })], memories),
      row("calls", h("p", {}, t("model_calls")), `${calls.used} / ${calls.limit}`),
      ...healthRows(app, data, ["errors", "updates"]),
      data.is_admin && row("alarms", [h("p", {}, t("alarms")), quiet(t("today_alarms_how"))], button(app, t("test_alert"), test)),
    ]),
  );
}

/** Two charts, since a day has a hundred events for each alert. @type {(app: App, days: Day[]) => HTMLElement} */
export function week({ t, weekday }, days) {
  /** @param {["events" | "sent" | "held", string][]} series each one's key and tint */
  function chart(series) {
    const most = Math.max(1, ...days.flatMap((day) => series.map(([key]) => day[key])));
    /** @type {(count: number, tint: string) => HTMLElement} */
    const bar = (count, tint) => h("div", { class: `bar ${tint}` }, count > 0 && count, h("div", { style: `height: ${(BAR_PIXELS * count) / most}px` }));
    const column = (/** @type {Day} */ day) =>
      h(
        "div",
        { role: "img", "aria-label": [weekday(day.date), ...series.map(([key]) => `${t(`chart_${key}`)}: ${day[key]}`)].join(", ") },
        h("div", { class: "bars" }, series.map(([key, tint]) => bar(day[key], tint))),
        quiet(weekday(day.date)),
      );
    return [
      h("h3", {}, series.map(([key, tint]) => h("span", { class: `week-key ${tint}` }, t(`chart_${key}`)))),
      h("div", { class: "week-chart" }, days.map(column)),
    ];
  }
  return card(t("last_week"), chart([["events", "accent"]]), chart([["sent", "warning"], ["held", ""]]));
}

// @ts-nocheck
// How the house and PERMEAR are doing, at a glance.

import { button, card, chip, h, list, live, quiet, row } from "../dom.js";

const SETTINGS = "/config/integrations/integration/permear";
const STEPS = { agent: "/config/integrations/dashboard", model: SETTINGS, messages: SETTINGS };
const PROBLEMS = ["self_errors", "errors", "unavailable", "batteries", "repairs", "updates"];
const BAR_PIXELS = 62;

export function today(app) {
  const content = live((data) => [
    data.is_admin && Object.values(data.checklist).includes(false) && checklist(app, data.checklist),
    tiles(app, data),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, briefing(app, data.briefing), health(app, data.health), data.is_admin && testAlert(app)),
      week(app, data.week),
    ),
  ]);
  return {
    root: h("div", { class: "stack" }, content),
    refresh: async () => content.update(await app.call("overview")),
  };
}

function checklist({ t }, done) {
  const rows = Object.entries(STEPS).map(([step, href]) =>
    row("",
      [h("p", {}, t(`step_${step}`)), !done[step] && quiet(t(`step_${step}_how`))],
      done[step] ? chip(t("done"), "ok") : h("a", { href }, t("set_up")),
    ),
  );
  return card(t("getting_started"), list(rows));
}

function tiles({ t }, { approvals, tasks, memories, model_calls: calls, search }) {
  const tile = (view, number, label, more) =>
    h("a", { href: `/permear/${view}` }, card(null, h("p", { class: "number" }, number), quiet(label), more));
  const progress = (value, max, label) => h("progress", { value, max, "aria-label": label });
  const searching = t(`search_${search.step ?? search.mode}`, { percent: search.progress ?? 0 });
  return h(
    "div",
    { class: "tiles" },
    tile("memories", memories, t("household_memories"), [
      quiet(searching),
      search.step && progress(search.progress ?? 0, 100, searching),
    ]),
    tile("tasks", tasks, t("pending_tasks")),
    tile("tasks", approvals, t("waiting_for_approval")),
    tile("learning", `${calls.used} / ${calls.limit}`, t("model_calls"), progress(calls.used, calls.limit || 1, t("model_calls"))),
  );
}

function briefing({ t, when }, last) {
  return card(t("last_briefing"), last ? [h("p", {}, last.text), quiet(when(last.time))] : quiet(t("no_briefing")));
}

function testAlert(app) {
  const send = button(app, app.t("test_alert"), () => app.call("alert_test"));
  return card(app.t("alarms"), quiet(app.t("test_alert_how")), h("footer", {}, send));
}

function health({ t }, report) {
  const detail = (item) =>
    item.latest ?? (item.percent == null ? item.count && `${item.count}×` : `${item.percent} %`);
  const rows = PROBLEMS.flatMap((kind) =>
    report[kind].map((item) =>
      row("",
        [h("p", {}, [item.name ?? item.source, detail(item)].filter(Boolean).join(" · ")), quiet(item.text), quiet(item.fix)],
        chip(t(`health_${kind}`), { self_errors: "error", updates: "accent" }[kind] ?? "warning"),
      ),
    ),
  );
  return card([t("health"), " ", chip(t(`state_${report.state}`), report.state)], list(rows, t("healthy")));
}

// Two charts, since a day has a hundred events for each alert.
function week({ t, weekday }, days) {
  function chart(series) {
    const most = Math.max(1, ...days.flatMap((day) => series.map(([key]) => day[key])));
    const bar = (day, key, tint) =>
      h("div", { class: `bar ${tint}` }, day[key], h("div", { style: `height: ${(BAR_PIXELS * day[key]) / most}px` }));
    const column = (day) =>
      h(
        "div",
        { role: "img", "aria-label": [weekday(day.date), ...series.map(([key]) => `${t(`chart_${key}`)}: ${day[key]}`)].join(", ") },
        h("div", { class: "bars" }, series.map(([key, tint]) => bar(day, key, tint))),
        quiet(weekday(day.date)),
      );
    return [
      h("h3", {}, series.map(([key, tint]) => h("span", { class: `key ${tint}` }, t(`chart_${key}`)))),
      h("div", { class: "chart" }, days.map(column)),
    ];
  }
  return card(t("last_week"), chart([["events", "accent"]]), chart([["sent", "warning"], ["held", ""]]));
}

export const styles = `
.tiles { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); }
.tiles a { display: block; color: inherit; text-decoration: none; }
.tiles ha-card { height: 100%; }
.number { font-size: 28px; line-height: 1.2; }
.chart { display: grid; grid-template-columns: repeat(7, 1fr); gap: 8px; text-align: center; font-size: 12px; }
.bars { display: flex; justify-content: center; align-items: end; gap: 2px; height: 84px; border-bottom: var(--line); }
.bar { width: 40%; max-width: 28px; }
.bar div, .key::before { background: var(--tint, var(--disabled-text-color)); border-radius: 3px 3px 0 0; }
.key { margin-inline-end: 16px; }
.key::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-inline-end: 6px; border-radius: 2px; }
`;

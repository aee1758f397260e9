// A request that waits for an admin, with a proposal's replay.

import { button, h, quiet, reasonOf, row, warn } from "../dom.js";
import { moment } from "./tasks-times.js";

/** @import { App } from "../panel.js" */

/** Its times are on the home's clock. @typedef {{ start: string, end: string, runs: { time: string, count: number }[] }} Replay */

/**
 * @typedef {object} Approval
 * @property {string} id
 * @property {string} kind
 * @property {string} summary
 * @property {string} asker
 * @property {string} expires
 * @property {string} exact
 * @property {Replay | null} replay
 */

/** @typedef {{ items: Approval[], is_admin: boolean }} Approvals */

const DAY_MS = 86_400_000;
const HOURS = [0, 6, 12, 18];

export const APPROVAL_STYLES = `
.replay { display: grid; grid-template-columns: auto 1fr; gap: 3px 8px; align-items: center; max-width: 560px; margin: 8px 0;
  font-size: 12px; line-height: 14px; color: var(--secondary-text-color); }
.replay .day { position: relative; height: 14px; }
.replay .day * { position: absolute; height: 100%; border-radius: 3px; }
.replay .covered { background: color-mix(in srgb, var(--secondary-text-color) 14%, transparent); }
.replay .run { width: 5px; translate: -50%; background: var(--accent); }
.replay .hours { grid-column: 2; display: grid; grid-template-columns: repeat(4, 1fr); }
.replay .hours span { padding-inline-start: 3px; border-inline-start: var(--line); }
`;

/** @type {(app: App, approvals: Approvals) => HTMLElement[]} */
export function approvalRows(app, { items, is_admin: isAdmin }) {
  const { t } = app;
  /** @type {(id: string, approve: boolean) => () => Promise<void>} */
  const decide = (id, approve) => async () => {
    const { failure } = await app.decide(id, approve).catch((error) => ({ failure: reasonOf(app, error) }));
    warn(app.problem, failure && t("approval_failed", { id, reason: failure }));
  };
  return items.map(({ id, kind, summary, asker, expires, exact, replay }) =>
    row(
      `request ${id}`,
      [
        h("p", { class: "sentence" }, summary.trim()),
        quiet(t("request_by", { id, name: asker, time: moment(app, expires) })),
        replay && timeline(app, replay),
        h("details", {}, h("summary", {}, t("exact")), h("pre", { tabindex: 0 }, exact)),
      ],
      isAdmin
        ? [button(app, t("decline"), decide(id, false), "danger"), button(app, t("approve"), decide(id, true), "primary")]
        : kind === "automation" && button(app, t("request_withdraw"), () => app.call("automation_remove", { id })),
    ),
  );
}

/** Returns how far through its day a time is, in percent. @param {string} iso */
const position = (iso) => (Number(iso.slice(11, 13)) * 60 + Number(iso.slice(14, 16))) / 14.4;

/** A line for each day, with a mark wherever the automation would have run. @type {(app: App, replay: Replay) => HTMLElement} */
function timeline(app, { start, end, runs }) {
  const [first, last] = [start.slice(0, 10), end.slice(0, 10)];
  const byDay = Map.groupBy(runs, ({ time }) => time.slice(0, 10));
  const days = Array.from({ length: 8 }, (_, index) => new Date(Date.parse(last) - (7 - index) * DAY_MS).toISOString().slice(0, 10));

  /** @param {string} day */
  function line(day) {
    const [from, to] = [day === first ? position(start) : 0, day === last ? position(end) : 100];
    return [
      h("span", {}, day === last ? app.t("today") : app.weekday(day)),
      h(
        "div",
        { class: "day" },
        h("div", { class: "covered", style: `left: ${from}%; width: ${to - from}%` }),
        byDay.get(day)?.map(({ time, count }) => h("div", { class: "run", style: `left: ${position(time)}%`, title: `${moment(app, time)} · ${count}×` })),
      ),
    ];
  }

  const counts = [...byDay].map(([day, ones]) => `${app.weekday(day)} ${ones.reduce((sum, { count }) => sum + count, 0)}×`);
  return h(
    "div",
    { class: "replay", role: "img", "aria-label": `${app.t("request_replay")}: ${counts.join(", ") || "0×"}` },
    days.filter((day) => day >= first).map(line),
    h("div", { class: "hours" }, HOURS.map((hour) => h("span", {}, `${hour}:00`))),
  );
}

// A memory's versions: a bar that shows how long each held, and what each said.

import { button, h, quiet, row } from "../dom.js";
import { dayName, differences, valueOf } from "./memory-fields.js";

/** @import { App } from "../panel.js" */
/** @import { Memory, Version } from "./memory-fields.js" */

/**
 * @param {App} app
 * @param {Memory} memory
 * @param {(version: Version) => unknown} restore
 */
export function versions(app, memory, restore) {
  const { t, when } = app;
  const all = memory.now ? [memory.now, ...memory.versions] : memory.versions;
  const rows = all.map((one, place) => {
    const isBrief = one.since?.slice(0, 10) === one.until?.slice(0, 10);
    const [from, to] = [one.since, one.until].map((time) => time && (isBrief ? when(time) : dayName(app, time)));
    const span = to ? (from && from !== to ? `${from} – ${to}` : t("until", { time: to })) : from && t("version_since", { time: from });
    const text = [h("p", {}, one.content), quiet(settingsChanged(app, one, all[place + 1])), quiet(span)];
    const isAsNow = memory.now && one.content === memory.content && !differences(one, memory.now).length;
    const action = one.version !== null && !isAsNow && button(app, t("restore"), () => restore(one));
    return row(one.version ?? "now", [mark(one, all.length - place), h("div", {}, text)], action);
  });
  return h("div", { class: "versions" }, h("h3", {}, t("versions_over_time")), bar(app, all.toReversed()), h("ul", {}, rows));
}

/** @type {(version: Version, number: number, more?: object) => HTMLElement} */
const mark = ({ until }, number, more) => h("span", { class: until ? "mark" : "mark holds", ...more }, number);

/** Tells apart two versions that have the same text. @type {(app: App, version: Version, before?: Version) => string} */
function settingsChanged(app, version, before) {
  const names = before ? differences(version, before) : [];
  return names
    .filter((name) => name !== "content" && !(name === "description" && names.includes("content")))
    .map((name) => `${app.t(`memory_${name}`)}: ${valueOf(app, version, name)}`)
    .join(" · ");
}

/**
 * The list below says the same in words, so a screen reader is spared the bar.
 * @param {App} app
 * @param {Version[]} all the oldest first
 */
function bar(app, all) {
  const lengths = all.map(({ since, until }) => (since ? Math.max((until ? Date.parse(until) : Date.now()) - Date.parse(since), 1) : 1));
  const shortest = Math.min(...lengths);
  const parts = all.map((one, place) => mark(one, place + 1, { style: `flex-grow: ${lengths[place] / shortest}`, title: one.content }));
  const [start, end] = [all[0].since ?? all[0].until, all.at(-1)?.until];
  return h(
    "div",
    { "aria-hidden": "true" },
    h("div", { class: "spans" }, parts),
    h("div", { class: "ends quiet" }, h("span", {}, start && dayName(app, start)), h("span", {}, end ? dayName(app, end) : app.t("today"))),
  );
}

export const styles = `
.versions { margin-top: 16px; border-top: var(--line); }
.versions .mark { flex: none; min-width: 24px; height: 24px; font-size: 12px; line-height: 24px; text-align: center;
  border-radius: 12px; background: color-mix(in srgb, var(--primary-color) 22%, transparent); }
.versions .holds { color: var(--card-background-color); background: var(--accent); }
.versions .spans { display: flex; flex-wrap: wrap; gap: 2px; margin-top: 8px; }
.versions .spans .mark { flex-basis: 24px; border-radius: 4px; }
.versions .ends { display: flex; justify-content: space-between; font-size: 12px; }
.versions .main { display: flex; gap: 12px; }
.versions .main .quiet { font-size: 12px; }
`;

// The journal: any one day of it, or the entries that match a search.

import { attempt, button, card, chip, h, list, live, placeOf, quiet, row } from "../dom.js";
import { field } from "../forms.js";
import { dayName, opener } from "./memory-fields.js";

/** @import { App } from "../panel.js" */
/** @import { Child } from "../patch.js" */

/**
 * An event has a `detail`, and talk a `summary`. With `count`, it stands for several changes up to `until`.
 * @typedef {{ id: string, date: string, time: string, count?: number }
 *   & Partial<Record<"type" | "detail" | "cause" | "by" | "until" | "name" | "summary" | "reply", string>>} Entry
 */
/** @typedef {{ items: Entry[], total: number, day: string | null }} Matches */
/** @typedef {{ items: Entry[], total: number, day: string, today: string }} Day */
/** Without a `day`, it is today, also after midnight. @typedef {{ day?: string, down_to?: string }} Place */

const PAGE = 20;
const MOST = 5000;
const MOST_MATCHES = 200;
const FIRST_DAY = "1900-01-01";
const TINTS = { alert: "warning", note: "accent", task: "", briefing: "" };

/** @param {App} app */
export function journal(app) {
  const { t } = app;
  /** @type {Place} */
  let place = {};
  let [query, limit, isSearching] = ["", PAGE, false];

  /** @param {Place} to */
  async function go(to) {
    [place, limit, isSearching] = [to, PAGE, false];
    await app.refresh();
    if (to.down_to) /** @type {HTMLElement | null} */ (entries.querySelector(".found"))?.focus();
  }
  function backToMatches() {
    [limit, isSearching] = [PAGE, true];
  }
  /** @param {Matches} page */
  const more = ({ items, total }) => total > items.length && h("footer", {}, button(app, t("show_more"), () => (limit = items.length + 5 * PAGE)));

  const chooser = dayChooser(app, go);
  const entries = live((/** @type {{ matches?: Matches, shown?: Day, found?: string, canGoBack?: boolean }} */ { matches, shown, found, canGoBack }) => [
    matches && [matchList(app, matches, go), more(matches)],
    shown && [canGoBack && button(app, t("journal_back"), backToMatches), dayList(app, shown, found), more(shown)],
  ]);
  const note = noteForm(app, () => go({}));

  /** @param {string} typed */
  async function refresh(typed) {
    if (typed !== query) [query, limit, isSearching] = [typed, PAGE, Boolean(typed)];
    if (isSearching) {
      entries.update({ matches: await app.call("journal_find", { query, limit: Math.min(limit, MOST_MATCHES) }) });
      chooser.root.hidden = note.hidden = true;
      return;
    }
    const asked = place;
    /** @type {Day} */
    const shown = await app.call("journal_day", { ...asked, limit: Math.min(limit, MOST) });
    if (asked !== place) return;
    chooser.root.hidden = false;
    note.hidden = shown.day !== shown.today;
    chooser.show(shown);
    entries.update({ shown, found: asked.down_to, canGoBack: Boolean(query) });
  }

  return { root: card(t("journal"), h("div", { class: "journal" }, chooser.root, note, entries)), refresh };
}

/**
 * @param {App} app
 * @param {(to: Place) => unknown} go
 */
function dayChooser({ t }, go) {
  let [day, today] = ["", ""];
  /** @param {string} to */
  function choose(to) {
    // A year that is still being typed is no day yet.
    if (to < FIRST_DAY || to > today) return;
    day = input.value = to;
    go(to === today ? {} : { day: to });
  }
  /** @type {(label: string, icon: string, days: number) => HTMLElement} */
  const step = (label, icon, days) => {
    const onclick = () => day && choose(new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10));
    return h("button", { type: "button", class: "step", "aria-label": t(label), title: t(label), onclick }, h("ha-icon", { icon }));
  };
  const input = h("input", { type: "date", min: FIRST_DAY, "aria-label": t("day"), onchange: () => choose(input.value) });
  const forward = [step("journal_later", "mdi:chevron-right", 1), h("button", { type: "button", onclick: () => choose(today) }, t("today"))];
  return {
    root: h("div", { class: "days" }, step("journal_earlier", "mdi:chevron-left", -1), input, forward),
    /** @param {Day} shown */
    show(shown) {
      if (shown.day !== day) input.value = shown.day;
      ({ day, today } = shown);
      input.max = today;
      for (const control of forward) control.ariaDisabled = String(day === today);
    },
  };
}

/**
 * @param {App} app
 * @param {() => unknown} onadded
 */
function noteForm(app, onadded) {
  const { t } = app;
  const input = h("input", { type: "text", maxlength: 1000, placeholder: t("journal_note_example") });
  async function add() {
    const text = input.value;
    if (!text.trim()) throw new Error(t("memory_blank"));
    await app.call("journal_add", { text });
    if (input.value === text) input.value = "";
    await onadded();
  }
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    attempt(app, placeOf(input), add);
  }
  return h("form", { class: "toolbar", onsubmit }, field(t("journal_note"), input), h("button", { type: "submit" }, t("journal_add")));
}

/** @type {(app: App, shown: Day, found?: string) => Child} */
function dayList(app, { day, items }, found) {
  const rows = items.map((entry) => {
    const marks = entry.id === found ? { class: "entry found", tabindex: -1 } : { class: "entry" };
    return row(entry.id, h("div", marks, h("time", { class: "quiet" }, entry.time), h("div", {}, words(app, entry))), label(app, entry));
  });
  return [h("h3", {}, dayName(app, day, "full")), list(rows, app.t("no_events"))];
}

/** @type {(app: App, matches: Matches, go: (to: Place) => unknown) => Child} */
function matchList(app, { items, day }, go) {
  const rows = items.map((entry) => {
    const text = [quiet(`${dayName(app, entry.date)} · ${entry.time}`), words(app, entry)];
    return row(`${entry.date} ${entry.id}`, opener(app, text, () => go({ day: entry.date, down_to: entry.id })), label(app, entry));
  });
  return [day && button(app, app.t("journal_go_to", { day: dayName(app, day, "full") }), () => go({ day })), list(rows, app.t("no_matches"))];
}

/** @type {(app: App, entry: Entry) => Child} */
function words({ t }, { summary, reply, name, detail, by, cause, count = 1, until }) {
  if (summary) return [h("p", {}, `${name ?? t("someone")}: “${summary}”`), quiet(reply)];
  const notes = [count > 1 && t("journal_changes", { count, time: until }), by ?? (cause && t(`cause_${cause}`, {}, ""))];
  return [h("p", {}, detail), quiet(notes.filter(Boolean).join(" · "))];
}

/** @type {(app: App, entry: Entry) => Child} */
const label = ({ t }, { type = "" }) => Object.hasOwn(TINTS, type) && chip(t(`journal_is_${type}`), Reflect.get(TINTS, type));

export const styles = `
.journal > :is(.days, form)[hidden] { display: none; }
.journal .days { display: flex; align-items: center; gap: 4px; margin: 8px 0; }
.journal .days input { flex: 1; min-width: 0; }
.journal .step { padding: 0 8px; }
.journal .entry { display: flex; gap: 12px; }
.journal time { font-variant-numeric: tabular-nums; }
.journal .found { outline: 0; scroll-margin: 120px; }
.journal li:has(.found) { margin: 0 -8px; padding: 8px; border-radius: 8px;
  background: color-mix(in srgb, var(--primary-color) 10%, transparent); }
.journal .open p { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 4; }
`;

// An alert's small chart: the value around that time, against its usual band.

import { h, patch } from "../patch.js";

/** @import { App } from "../panel.js" */

/**
 * @typedef {object} Chart Times are in seconds since 1970.
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {number} time when the alert came
 * @property {[number, number | null][]} points
 * @property {[number, number] | null} band
 * @property {string} unit
 * @property {boolean} is_duration
 */

const SIZE = 100;
const MARGIN = 6;
const FRESH_MS = 5 * 60_000;

const STYLES = `
:host { display: block; max-width: 440px; font-size: 12px; color: var(--secondary-text-color); }
:host(:not([loaded])) { height: 124px; }
figure { display: grid; grid-template-columns: auto minmax(0, 1fr); column-gap: 6px; margin: 8px 0 0; }
svg { display: block; width: 100%; height: 80px; border-bottom: 1px solid var(--divider-color); }
path, line { fill: none; vector-effect: non-scaling-stroke; stroke-linejoin: round; stroke-linecap: round; }
path { stroke: var(--primary-color); stroke-width: 2; }
line { stroke: var(--danger); stroke-width: 1.5; stroke-dasharray: 3 4; }
rect { fill: var(--success-color); opacity: 0.22; }
.values { display: flex; flex-direction: column; justify-content: space-between; text-align: end; line-height: 1; white-space: nowrap; }
.times, figcaption { grid-column: 2; display: flex; flex-wrap: wrap; gap: 0 16px; }
.times { justify-content: space-between; }
figcaption span::before { content: ""; display: inline-block; height: 10px; margin-inline-end: 6px; }
.band::before { width: 14px; background: var(--success-color); opacity: 0.3; }
.moment::before { border-inline-start: 2px dotted var(--danger); }
`;

/** It asks for its data only once it is in view, since each chart reads the recorder. */
class AlertChart extends HTMLElement {
  /** @type {App | undefined} */
  app;
  #root = this.attachShadow({ mode: "open" });
  #picture = h("div");
  #id = "";
  #askedAt = -Infinity;
  #watcher = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && this.#load(), { rootMargin: "200px" });

  constructor() {
    super();
    this.#root.append(h("style", {}, STYLES), this.#picture);
  }

  /** @param {{ id: string, ongoing: boolean }} alert */
  set alert({ id, ongoing }) {
    this.#id = id;
    if (ongoing && this.isConnected) this.#load();
  }

  connectedCallback() {
    this.#watcher.observe(this);
  }

  disconnectedCallback() {
    this.#watcher.disconnect();
  }

  async #load() {
    const { app } = this;
    if (!app || Date.now() - this.#askedAt < FRESH_MS) return;
    this.#askedAt = Date.now();
    try {
      const { chart } = await app.call("alert_chart", { alert: this.#id });
      patch(this.#picture, chart && draw(app, chart));
    } catch {
      // The alert's text stands without it, and the next look tries again.
      this.#askedAt = -Infinity;
    }
    this.toggleAttribute("loaded", true);
  }
}

if (!customElements.get("permear-alert-chart")) customElements.define("permear-alert-chart", AlertChart);

/** @type {(app: App, alert: { id: string, ongoing: boolean }) => HTMLElement} */
export const alertChart = (app, alert) => h("permear-alert-chart", { ".app": app, ".alert": alert });

/**
 * @param {App} app
 * @param {Chart} chart
 */
function draw({ t, hass }, chart) {
  const values = chart.points.flatMap(([, value]) => value ?? []);
  if (values.length < 2) return null;
  const { language, config } = hass();
  const digits = new Intl.NumberFormat(language, { maximumFractionDigits: 1, maximumSignificantDigits: 2, roundingPriority: "morePrecision" });
  const clock = new Intl.DateTimeFormat(language, { weekday: "short", hour: "numeric", minute: "2-digit", timeZone: config.time_zone });
  const amount = (/** @type {number} */ value) => `${digits.format(value)} ${chart.unit}`.trim();
  /** @type {(low: number, high: number) => { low: string, high: string }} */
  const range = (low, high) => ({ low: amount(low), high: amount(high) });
  const kind = chart.is_duration ? "duration" : "value";
  const all = [...values, ...(chart.band ?? [])];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const usual = chart.band && t(`chart_usual_${kind}`, range(...chart.band));
  const summary = t(`chart_of_${kind}`, { name: chart.name, ...range(Math.min(...values), Math.max(...values)) });
  return h(
    "figure",
    {},
    h("div", { class: "values", "aria-hidden": "true" }, h("span", {}, amount(high)), high > low && h("span", {}, amount(low))),
    plot(chart, [low, high], [summary, usual].filter(Boolean).join(" ")),
    h("div", { class: "times" }, [chart.start, chart.end].map((time) => h("span", {}, clock.format(time * 1000)))),
    h("figcaption", {}, usual && h("span", { class: "band" }, usual), h("span", { class: "moment" }, t("chart_moment"))),
  );
}

/**
 * @param {Chart} chart
 * @param {[number, number]} scale the values at the bottom and at the top
 * @param {string} label
 */
function plot({ start, end, time, points, band }, [low, high], label) {
  const x = (/** @type {number} */ moment) => (SIZE * (moment - start)) / (end - start);
  const y = (/** @type {number} */ value) => MARGIN + (high > low ? ((SIZE - 2 * MARGIN) * (high - value)) / (high - low) : 0);
  // The line breaks where the value was not known.
  const steps = points.map(([moment, value], index) =>
    value === null ? "" : `${(points[index - 1]?.[1] ?? null) === null ? "M" : "L"}${x(moment).toFixed(2)} ${y(value).toFixed(2)}`,
  );
  return h(
    "svg",
    { role: "img", "aria-label": label, viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" },
    band && h("rect", { x: 0, width: SIZE, y: y(band[1]), height: Math.max(y(band[0]) - y(band[1]), 2) }),
    h("line", { x1: x(time), x2: x(time), y1: 0, y2: SIZE }),
    h("path", { d: steps.join("") }),
  );
}

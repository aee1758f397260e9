// What a memory consists of, and the parts that its list, its editor and the journal share.

import { attempt, h, placeOf } from "../dom.js";

/** @import { App } from "../panel.js" */
/** @import { Child } from "../patch.js" */

/**
 * @typedef {object} Listed
 * @property {string} name
 * @property {string} description
 * @property {string} type
 * @property {boolean} private
 * @property {boolean} pinned
 * @property {string | null} expires a day, or a moment
 * @property {string | null} via
 */

/** @typedef {Listed & { version: number | null, content: string, since: string | null, until: string | null }} Version */

/**
 * @typedef {object} Details
 * @property {string} content
 * @property {string | null} revision null once it is deleted
 * @property {string | null} saved_by
 * @property {string | null} saved_on
 * @property {string | null} saved_at
 * @property {string[]} notes
 * @property {boolean} may_erase
 * @property {Version | null} now
 * @property {Version[]} versions the latest first
 */

/** @typedef {Listed & Details} Memory */
/** @typedef {(typeof FIELDS)[number]} Field */
/** @typedef {Pick<Memory, Field>} Values */

export const TYPES = ["user", "feedback", "project", "reference", "vocabulary"];
export const FIELDS = /** @type {const} */ (["content", "description", "type", "expires", "pinned", "private"]);

/** @type {(app: App, day: string, dateStyle?: "medium" | "full") => string} */
export const dayName = (app, day, dateStyle = "medium") =>
  new Date(day.slice(0, 10)).toLocaleDateString(app.hass().language, { dateStyle, timeZone: "UTC" });

/** @type {(app: App, expires: string) => string} */
export const lastDay = (app, expires) => (expires.includes("T") ? app.when(expires) : dayName(app, expires));

/** @type {(a: Values, b: Values) => Field[]} */
export const differences = (a, b) => FIELDS.filter((name) => (a[name] || "") !== (b[name] || ""));

/**
 * Words one field's value.
 * @type {(app: App, values: Values, name: Field) => string}
 */
export function valueOf(app, values, name) {
  const value = values[name];
  if (typeof value === "boolean") return app.t(value ? "memory_yes" : "memory_no");
  if (!value) return app.t("memory_none");
  if (name === "expires") return lastDay(app, value);
  return name === "type" ? app.t(`kind_${value}`) : value;
}

/**
 * A row's text, which opens it. Opening does no harm, so unlike `button` it is not held while the list changes.
 * @type {(app: App, text: Child, open: () => unknown) => HTMLElement}
 */
export const opener = (app, text, open) =>
  h("button", { type: "button", class: "open", onclick: (/** @type {Event} */ event) => attempt(app, placeOf(event.currentTarget), open) }, text);

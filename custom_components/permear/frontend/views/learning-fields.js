// How the fields of the personality, a person and the insights are named and shown.

import { h } from "../dom.js";

/** @import { App } from "../panel.js" */

/** @typedef {Record<string, any>} Fields */

/** @type {(value: unknown) => string} */
export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @type {(app: App, name: string) => string} */
export const label = ({ t }, name) => t(`field_${name}`, {}, name.replaceAll("_", " "));

/** @type {(items: unknown[]) => HTMLElement} */
export const bullets = (items) => h("ul", { class: "bullets" }, items.map((item) => h("li", {}, asText(item))));

/** Returns a value as its lines, of which an empty one has none. @type {(value: unknown) => string[]} */
export const linesOf = (value) => [value ?? []].flat().map(asText).filter(Boolean);

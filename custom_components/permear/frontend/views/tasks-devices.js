// The task form's pickers for devices: what one is to do, and what state it is to be in.

import { h } from "../dom.js";
import { field, picker, select } from "../forms.js";

/** @import { App } from "../panel.js" */
/** @import { Comparison, Draft } from "./tasks-draft.js" */

/** Home Assistant's description of an action. @typedef {{ target?: { entity?: Filter[] }, response?: { optional: boolean }, fields: Record<string, Field> }} Service */
/** @typedef {{ supported_features?: number[], attribute?: Record<string, any[]> }} Filter */
/** @typedef {{ required?: boolean, selector?: Record<string, any>, filter?: Filter }} Field */

const COMMON = ["turn_on", "turn_off", "toggle"];

/** @type {(app: App) => Record<string, Record<string, Service>>} */
const servicesOf = (app) => Reflect.get(app.hass(), "services");

/** Returns the domain whose actions suit some entities. @param {string[]} target */
function domainOf(target) {
  const domains = new Set(target.map((entityId) => entityId.split(".")[0]));
  return domains.size === 1 && !domains.has("group") ? [...domains][0] : "homeassistant";
}

/** @type {(app: App, target: string[], filter?: Filter) => boolean} */
const supports = (app, target, { supported_features: features, attribute } = {}) =>
  target.every((entityId) => {
    const has = app.hass().states[entityId]?.attributes ?? {};
    const isListed = (/** @type {[string, any[]]} */ [name, values]) => [has[name]].flat().some((value) => values.includes(value));
    return (!features || features.some((bits) => (has.supported_features & bits) === bits)) && Object.entries(attribute ?? {}).every(isListed);
  });

/** Returns what some entities can be told to do, the everyday actions first. @type {(app: App, target: string[]) => string[]} */
export function actionsFor(app, target) {
  if (!target.length) return [];
  const domain = domainOf(target);
  const suited = Object.entries(servicesOf(app)[domain] ?? {})
    .filter(([, { target: takes, response }]) => takes && response?.optional !== false && supports(app, target, takes.entity?.[0]))
    .map(([name]) => name);
  const common = COMMON.filter((name) => suited.includes(name));
  return [...new Set(domain === "homeassistant" ? common : [...common, ...suited])].map((name) => `${domain}.${name}`);
}

/** Returns Home Assistant's names for the actions that suit some entities. @type {(app: App, target: string[]) => Promise<Record<string, string>>} */
export async function actionNames(app, target) {
  const { language, callWS } = app.hass();
  return (await callWS({ type: "frontend/get_translations", language, category: "services", integration: [domainOf(target)] })).resources;
}

/**
 * @param {App} app
 * @param {Draft} draft
 * @param {Record<string, string>} names
 * @param {(change: Partial<Draft>) => void} set
 */
export function actionFields(app, { target, action, data }, names, set) {
  const nameOf = (/** @type {string} */ one, part = "") => names[`component.${one.replace(".", ".services.")}${part}.name`];
  const actions = [...new Set([...actionsFor(app, target), action])];
  const [domain, name] = action.split(".");
  const settings = Object.entries(servicesOf(app)[domain]?.[name]?.fields ?? {}).filter(
    ([key, { selector, required, filter }]) =>
      selector && (required || key in data || key === "code" || ("number" in selector && supports(app, target, filter))),
  );
  /** @type {(key: string, value: unknown) => void} */
  const setData = (key, value) => set({ data: Object.fromEntries(Object.entries({ ...data, [key]: value }).filter(([, one]) => (one ?? "") !== "")) });
  /** @param {[string, Field]} entry */
  function setting([key, { selector = {}, required }]) {
    // A slider cannot be left empty.
    const shown = "number" in selector ? { number: { ...selector.number, mode: "box" } } : selector;
    const label = nameOf(action, `.fields.${key}`) ?? key;
    return h("div", { key: `${action} ${key}` }, picker(app, { label, selector: shown, required, value: data[key], onchange: (value) => setData(key, value) }));
  }
  return [
    picker(app, { label: app.t("task_devices"), selector: { entity: { multiple: true } }, value: target, onchange: (value) => set({ target: value ?? [] }) }),
    target.length > 0 &&
      field(app.t("task_action"), select(actions.map((one) => [one, nameOf(one) ?? one]), action, (event) => set({ action: event.target.value, data: {} }))),
    h("div", { class: "pair" }, settings.map(setting)),
  ];
}

/**
 * An entity, with a state or, for one that measures, a range.
 * @param {App} app
 * @param {string} label
 * @param {Comparison} comparison
 * @param {(comparison: Comparison) => void} onchange
 */
export function comparisonFields(app, label, comparison, onchange) {
  const { entity_id: entityId, to, above, below } = comparison;
  const state = app.hass().states[entityId ?? ""];
  const unit = state?.attributes.unit_of_measurement;
  const isRange = !to && (above != null || below != null || unit || (state && Number.isFinite(Number(state.state))));
  /** @param {"above" | "below"} side */
  function limit(side) {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => onchange({ ...comparison, [side]: target.value ? target.valueAsNumber : null });
    return field([app.t(`task_${side}`), unit && ` (${unit})`], h("input", { type: "number", step: "any", ".defaultValue": comparison[side] ?? "", oninput }));
  }
  const statePicker = () =>
    picker(app, { label: app.t("task_state"), selector: { state: { entity_id: entityId } }, value: to ?? undefined, onchange: (value) => onchange({ ...comparison, to: value }) });
  return h(
    "div",
    { key: label },
    picker(app, { label, selector: { entity: {} }, value: entityId, onchange: (value) => onchange({ entity_id: value }) }),
    entityId && h("div", { class: "pair", key: entityId }, isRange ? [limit("above"), limit("below")] : statePicker()),
  );
}

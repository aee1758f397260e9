// The task form's pickers for devices: what one is to do, and what state it is to be in.

import { h } from "../dom.js";
import { entityPicker, field, select } from "../forms.js";

/** @import { App } from "../panel.js" */
/** @import { Comparison } from "./tasks-draft.js" */
/** @import { Form } from "./tasks-editor.js" */

/** @typedef {{ states: Record<string, string>, is_numeric: boolean, unit: string | null }} Subject */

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

/** The devices, their action and its settings. @param {Form} form */
export function actionFields(form) {
  const { app, draft, offered, names, set } = form;
  const { target, action, data } = draft;
  const nameOf = (/** @type {string} */ one, part = "") => names[`component.${one.replace(".", ".services.")}${part}.name`];
  const actions = [...new Set([...actionsFor(app, target), action])];
  const [domain, name] = action.split(".");
  const settings = Object.entries(servicesOf(app)[domain]?.[name]?.fields ?? {}).filter(
    ([key, { selector, required, filter }]) => selector && (required || key === "code" || ("number" in selector && supports(app, target, filter))),
  );
  /** @type {(key: string, value: unknown) => void} */
  const setData = (key, value) => set({ data: Object.fromEntries(Object.entries({ ...data, [key]: value }).filter(([, one]) => one !== "")) });
  // One picker for each device, and an empty one for the next.
  const pickers = [...target, ""].map((entityId, index) =>
    entityPicker(app, offered, (picked) => set({ target: [...new Set(target.toSpliced(index, 1, picked ?? ""))].filter(Boolean) }), {
      key: `device ${index}`,
      ".label": app.t(index && !entityId ? "task_another_device" : "task_device"),
      ".value": entityId,
    }),
  );
  return [
    pickers,
    target.length > 0 &&
      field(app.t("task_action"), select(actions.map((one) => [one, nameOf(one) ?? one]), action, (event) => set({ action: event.target.value, data: {} }))),
    h(
      "div",
      { key: `settings ${action}`, class: "pair" },
      settings.map(([key, about]) => setting(nameOf(action, `.fields.${key}`) ?? key, about, data[key], (value) => setData(key, value))),
    ),
  ];
}

/** One field of an action. @type {(label: string, about: Field, value: any, onchange: (value: unknown) => void) => HTMLElement} */
function setting(label, { selector = {}, required }, value, onchange) {
  const { min, max, unit_of_measurement: unit } = selector.number ?? {};
  const type = "number" in selector ? "number" : "boolean" in selector ? "checkbox" : "text";
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => onchange(type === "checkbox" ? target.checked : type === "number" && target.value ? target.valueAsNumber : target.value);
  const filled = type === "checkbox" ? { checked: value } : { required, ".defaultValue": value ?? "" };
  return field([label, unit && ` (${unit})`], h("input", { type, min, max, step: "any", autocomplete: "off", oninput, ...filled }));
}

/**
 * An entity, with a state or, for one that measures, a range.
 * @param {Form} form
 * @param {"watch" | "only_if"} key
 */
export function comparisonFields({ app, draft, offered, subjects, set }, key) {
  const { t } = app;
  const { entity_id: entityId, to, above, below, for_seconds: held } = draft[key];
  const subject = subjects[entityId ?? ""];
  const change = (/** @type {Comparison} */ part) => set({ [key]: { ...draft[key], ...part } });

  /** @type {(side: "above" | "below") => HTMLElement} */
  function limit(side) {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => change({ [side]: target.value ? target.valueAsNumber : null });
    return field([t(`task_${side}`), subject.unit && ` (${subject.unit})`], h("input", { type: "number", step: "any", ".defaultValue": draft[key][side] ?? "", oninput }));
  }

  function state() {
    const oninput = (/** @type {{ target: { value: string } }} */ { target }) => change({ to: target.value });
    const states = Object.entries(subject.states);
    if (!states.length || (to && !(to in subject.states))) return h("input", { value: to, oninput });
    return select([["", t(key === "watch" ? "task_any_change" : "task_pick_state")], ...states], to ?? "", oninput);
  }

  const isRange = !to && (above != null || below != null || subject?.is_numeric);
  return h(
    "div",
    { key },
    entityPicker(app, offered, (picked) => set({ [key]: { entity_id: picked, for_seconds: held } }), { ".label": t(key === "watch" ? "task_watch" : "task_checked"), ".value": entityId }),
    subject && h("div", { class: "pair", key: entityId }, isRange ? [limit("above"), limit("below")] : field(t("task_state"), state())),
  );
}

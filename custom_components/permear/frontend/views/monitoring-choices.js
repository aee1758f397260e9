// What the viewer may choose from in the dialogs of monitors and mutes.

import { h } from "../dom.js";

/** @import { App } from "../panel.js" */

/** @typedef {{ is_admin: boolean, entities: string[] | null }} Choices An admin may choose any entity. */

/** @type {(app: App) => Promise<Choices>} */
export const choices = (app) => app.call("monitor_choices");

/**
 * @param {App} app
 * @param {Choices} offered
 * @param {(entityId?: string) => void} [onchange]
 * @param {{ key?: string, ".label"?: string, ".value"?: string }} [more]
 * @returns {HTMLElement & { value?: string }}
 */
export const entityPicker = (app, { entities }, onchange, more) =>
  h("ha-entity-picker", {
    class: "field",
    ".hass": app.hass(),
    ".label": app.t("monitor_target"),
    ".includeEntities": entities ?? undefined,
    ...more,
    "onvalue-changed": (/** @type {CustomEvent} */ event) => {
      const element = /** @type {Element} */ (event.currentTarget);
      Reflect.set(element, "value", event.detail.value);
      element.dispatchEvent(new Event("input", { bubbles: true }));
      onchange?.(event.detail.value);
    },
  });

// Fields, pickers and dialogs.

import { attempt, h, warn } from "./dom.js";
import { rearrange } from "./presses.js";

/** @import { App } from "./panel.js" */
/** @import { Child } from "./patch.js" */

/** @type {(label: Child, input: HTMLElement) => HTMLElement} */
export const field = (label, input) =>
  h("label", { class: input.getAttribute("type") === "checkbox" ? "check" : "field" }, h("span", {}, label), input);

/**
 * @param {readonly (readonly [string | number, string])[]} options each one's value and text
 * @param {string | number | undefined} value
 * @param {(event: Event & { target: HTMLSelectElement }) => void} [onchange]
 */
export const select = (options, value, onchange) =>
  h("select", { onchange, value }, options.map(([key, text]) => h("option", { key, value: key }, text)));

/**
 * Home Assistant's entity picker, the one of its pickers that a freshly opened panel always has.
 * @param {App} app
 * @param {{ entities: string[] | null }} offered null for all of them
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

/**
 * Opens a form in a dialog. Live updates never touch it, and Esc does not throw away what was typed.
 * @param {App} app
 * @param {string} title
 * @param {{ body: Child, onsubmit?: (() => unknown) | false, submit?: string, buttons?: Child }} options
 */
export function dialog(app, title, { body, onsubmit, submit = app.t("save"), buttons }) {
  let hasDraft = false;
  const close = () => element.close();
  const form = h(
    "form",
    {
      oninput: () => (hasDraft = Boolean(onsubmit)),
      onsubmit(/** @type {Event} */ event) {
        event.preventDefault();
        attempt(app, form, async () => {
          if (onsubmit) await onsubmit();
          close();
        });
      },
    },
    h("h2", { id: "dialog-title" }, title),
    body,
    h(
      "footer",
      {},
      buttons,
      h("span", { class: "gap" }),
      h("button", { type: "button", onclick: close }, app.t(onsubmit ? "discard" : "close")),
      onsubmit && h("button", { type: "submit", class: "primary", "data-guarded": true }, submit),
    ),
  );

  /** @param {Event} event */
  function oncancel(event) {
    if (event.target !== element || !hasDraft) return;
    // A browser lets only one Esc in a row be refused, so the key is switched off from here on.
    event.preventDefault();
    element.setAttribute("closedby", "none");
    warn(form, app.t("unsaved"));
  }

  const element = h("dialog", { "aria-labelledby": "dialog-title", oncancel, onclose: () => element.remove() }, form);
  app.root.append(element);
  rearrange(() => element.showModal());
  return element;
}

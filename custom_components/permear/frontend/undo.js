// The bar that says what was just done, and offers to take it back.

import { button, h } from "./dom.js";
import { patch } from "./patch.js";
import { rearrange } from "./presses.js";

/** @import { App } from "./panel.js" */

/**
 * It stays until it is closed or replaced, so that nobody has to hurry, and Ctrl+Z presses it.
 * @param {App} app
 */
export function undoBar(app) {
  const root = h("div", { role: "status" });
  const close = () => rearrange(() => patch(root, []));

  /** @type {App["offerUndo"]} */
  function offer(text, undo) {
    const take = async () => {
      await undo();
      close();
    };
    const dismiss = h("button", { type: "button", "aria-label": app.t("close"), onclick: close }, h("ha-icon", { icon: "mdi:close" }));
    rearrange(() => root.replaceChildren(h("div", { class: "bar-undo" }, h("p", {}, text), button(app, app.t("undo"), take), dismiss)));
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const isTyping = event.composedPath().some((node) => node instanceof Element && node.matches("input, textarea, dialog"));
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping) root.querySelector("button")?.click();
  }

  return { root, offer, onkeydown };
}

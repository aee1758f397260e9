// The building blocks of the views.

import { h, patch, present } from "./patch.js";
import { rearrange } from "./presses.js";

export { h, present };

/** @import { App } from "./panel.js" */
/** @import { Child } from "./patch.js" */

/** A card, known by its title. @type {(title: Child, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) =>
  h("ha-card", { key: present(title).find((part) => typeof part === "string") }, h("section", { tabindex: -1 }, title && h("h2", {}, title), children));

/** @type {(text: Child, tint?: string) => HTMLElement} */
export const chip = (text, tint = "") => h("span", { class: `chip ${tint}` }, text);

/** @type {(text: Child) => Child} */
export const quiet = (text) => text && h("p", { class: "quiet" }, text);

/** @type {(rows: Child[], empty?: string) => Child} */
export const list = (rows, empty) => (rows.length ? h("ul", {}, rows) : quiet(empty));

/** A row of a list, known by its key. @type {(key: string | number, main: Child, ...aside: Child[]) => HTMLElement} */
export const row = (key, main, ...aside) =>
  h("li", { key }, h("div", { class: "main" }, main), present(aside).length > 0 && h("div", { class: "aside" }, aside));

/**
 * Says what went wrong, in a person's words where PERMEAR's refusal is written for a model.
 * The connection rejects with a bare number, or with code 3, while Home Assistant is away.
 * @param {Pick<App, "t">} app
 * @param {any} error
 * @returns {string}
 */
export function reasonOf({ t }, error) {
  const { code, message } = error?.error ?? error ?? {};
  if (typeof error === "string") return error;
  return typeof error === "number" || typeof code === "number" || !message ? t("offline") : t(`error_${code}`, {}, message);
}

/**
 * Shows a problem at the end of `place`, or with none takes the last one away.
 * @param {Element} place
 * @param {string | false | null} [text]
 */
export function warn(place, text) {
  const shown = place.querySelector(":scope > .notice");
  if ((shown?.textContent ?? "") === (text || "")) return;
  rearrange(() => {
    shown?.remove();
    if (!text) return;
    // Not made by `h`, so that it outlives an update.
    const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert", textContent: text });
    place.appendChild(notice).scrollIntoView({ block: "nearest" });
  });
}

const busy = new WeakSet();

/**
 * Runs `action`, unless another is under way in `place`, and shows its error there.
 * @param {App} app
 * @param {Element} place
 * @param {() => unknown} action
 */
export async function attempt(app, place, action) {
  if (busy.has(place)) return;
  busy.add(place);
  warn(place);
  try {
    await action();
    await app.refresh();
  } catch (error) {
    // The row may have left meanwhile.
    warn(place.isConnected ? place : app.problem, reasonOf(app, error));
  } finally {
    busy.delete(place);
  }
}

/** Returns where a control's error goes. @param {EventTarget | null} control */
export const placeOf = (control) => /** @type {Element} */ (/** @type {Element} */ (control).closest("li, form, section, .bar-undo, main"));

/**
 * @param {App} app
 * @param {Child} label
 * @param {() => unknown} action
 * @param {string} kind `primary` or `danger`
 */
export function button(app, label, action, kind = "") {
  const onclick = (/** @type {Event} */ event) => attempt(app, placeOf(event.currentTarget), action);
  // Its key keeps the focus from passing to another action that takes its place.
  const key = typeof label === "string" ? label : undefined;
  return h("button", { key, type: "button", class: kind, "data-guarded": true, onclick }, label);
}

/**
 * A part that follows its data. It is updated in place, so focus, scrolling and drafts stay.
 * @template T
 * @param {(data: T) => Child} draw
 * @returns {HTMLElement & { update: (data: T) => void }}
 */
export function live(draw) {
  const root = h("div", { class: "live" });
  /** @type {string | undefined} */
  let shown;

  /** @param {T} data */
  function redraw(data) {
    const focused = /** @type {ShadowRoot} */ (root.getRootNode()).activeElement;
    const section = focused?.closest("section");
    patch(root, draw(data));
    // A card would draw a moment later, and until then nothing in it has a place or takes the focus.
    for (const element of root.querySelectorAll("ha-card")) /** @type {any} */ (element).performUpdate?.();
    // If its row has gone, the focus goes to the card: on another row's button, a second Enter would act.
    if (focused && !focused.isConnected) (section?.isConnected ? section : root.closest("main"))?.focus({ preventScroll: true });
  }

  /** @param {T} data */
  function update(data) {
    const text = JSON.stringify(data);
    if (text === shown) return;
    shown = text;
    rearrange(() => redraw(data));
  }

  return Object.assign(root, { update });
}

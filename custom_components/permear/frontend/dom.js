// Building blocks. A string always becomes a text node, so no text is ever read as markup.

import { CONTROLS, identity, rearrange } from "./presses.js";

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value" || name === "checked") element[name] = value ?? "";
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

export const notice = (error) => h("p", { class: "notice", role: "alert" }, error.message ?? String(error));

export const card = (title, ...children) =>
  h("ha-card", {}, h("section", { tabindex: -1 }, title && h("h2", {}, title), children));

export const chip = (text, kind = "") => h("span", { class: `chip ${kind}` }, text);

export const quiet = (text) => text && h("p", { class: "quiet" }, text);

export const list = (rows, empty) => (rows.length ? h("ul", {}, rows) : quiet(empty));

export const row = (main, ...aside) =>
  h("li", {}, h("div", { class: "main" }, main), present(aside).length > 0 && h("div", { class: "aside" }, aside));

export const field = (label, input) =>
  h("label", { class: input.type === "checkbox" ? "check" : "field" }, h("span", {}, label), input);

export function select(options, value, onchange) {
  const element = h("select", { onchange }, options.map(([key, text]) => h("option", { value: key }, text)));
  element.value = value;
  return element;
}

// Shows an error at the end of `place`, or with none takes the last one away.
export function warn(place, error) {
  if (!error && !place.querySelector(":scope > .notice")) return;
  rearrange(() => {
    place.querySelector(":scope > .notice")?.remove();
    if (error) place.appendChild(notice(error)).scrollIntoView({ block: "nearest" });
  });
}

const busy = new WeakSet();

// Runs `action`, unless another is under way in `place`, and shows its error there.
export async function attempt(app, place, action) {
  if (busy.has(place)) return;
  busy.add(place);
  warn(place);
  try {
    await action();
    await app.refresh();
  } catch (error) {
    // The row may have left meanwhile.
    warn(place.isConnected ? place : app.problem, error);
  } finally {
    busy.delete(place);
  }
}

export const placeOf = (control) => control.closest("li, form, section");

export function button(app, label, action, kind = "") {
  const onclick = ({ currentTarget }) => attempt(app, placeOf(currentTarget), action);
  return h("button", { type: "button", class: kind, "data-guarded": true, onclick }, label);
}

// A part that is drawn again only when its data differs. It keeps focus, open details and scrolling.
export function live(draw) {
  const root = h("div", { class: "live" });
  const all = (selector) => [...root.querySelectorAll(selector)];
  let drawn;

  function redraw(data) {
    const focused = root.getRootNode().activeElement;
    const section = all("section").findIndex((one) => one.contains(focused));
    const wanted = root.contains(focused) && focused.matches(CONTROLS) && identity(focused);
    const opened = all("details[open] > summary").map(identity);
    const scrolled = all(".scroll").map((box) => box.scrollTop);
    root.replaceChildren(...present(draw(data)));
    // A card would draw a moment later, and until then nothing in it has a place or takes the focus.
    for (const element of all("ha-card")) element.performUpdate?.();
    for (const summary of all("summary")) summary.parentElement.open ||= opened.includes(identity(summary));
    all(".scroll").forEach((box, index) => (box.scrollTop = scrolled[index] ?? 0));
    // If its row has gone, the focus goes to the card: on another row's button, a second Enter would act.
    const heir = (wanted && all(CONTROLS).find((control) => identity(control) === wanted)) || all("section")[section];
    if (wanted || section >= 0) (heir ?? root.closest("section"))?.focus({ preventScroll: true });
  }

  root.update = (data) => {
    const text = JSON.stringify(data);
    if (text === drawn) return;
    drawn = text;
    rearrange(() => redraw(data));
  };
  return root;
}

// A form in a dialog. Live updates never touch it, so what was typed stays.
export function dialog(app, title, { body, onsubmit, buttons = [] }) {
  const close = () => element.close();
  const form = h(
    "form",
    {
      onsubmit(event) {
        event.preventDefault();
        attempt(app, form, async () => {
          await onsubmit();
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
      h("button", { type: "button", onclick: close }, app.t("close")),
      onsubmit && h("button", { type: "submit", class: "primary", "data-guarded": true }, app.t("save")),
    ),
  );
  const element = h("dialog", { "aria-labelledby": "dialog-title", onclose: () => element.remove() }, form);
  app.root.append(element);
  rearrange(() => element.showModal());
  return element;
}

// Building blocks. A string always becomes a text node, so no text is ever read as markup.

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
  h("ha-card", {}, h("section", {}, title && h("h2", {}, title), children));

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

// Runs `action`, and shows its error next to `place`.
export async function attempt(app, place, action) {
  place.querySelector(":scope > .notice")?.remove();
  try {
    await action();
  } catch (error) {
    place.append(notice(error));
    place.lastChild.scrollIntoView({ block: "nearest" });
    return;
  }
  await app.refresh();
}

export function button(app, label, action, kind = "") {
  let isBusy = false;
  async function onclick({ currentTarget }) {
    if (isBusy) return;
    isBusy = true;
    await attempt(app, currentTarget.closest("li, form, section"), action);
    isBusy = false;
  }
  return h("button", { type: "button", class: kind, onclick }, label);
}

// A part that is drawn again only when its data differs, and then keeps focus and open details.
export function live(draw) {
  const root = h("div", { class: "live" });
  const all = (selector) => [...root.querySelectorAll(selector)];
  const controls = "a, button, select, summary";
  let drawn;
  root.update = (data) => {
    const text = JSON.stringify(data);
    if (text === drawn) return;
    drawn = text;
    const focused = all(controls).indexOf(root.getRootNode().activeElement);
    const opened = all("details[open]").map((details) => details.textContent);
    root.replaceChildren(...present(draw(data)));
    for (const details of all("details")) details.open ||= opened.includes(details.textContent);
    if (focused >= 0) (all(controls)[focused] ?? all(controls).at(-1))?.focus();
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
      onsubmit && h("button", { type: "submit", class: "primary" }, app.t("save")),
    ),
  );
  const element = h("dialog", { "aria-labelledby": "dialog-title", onclose: () => element.remove() }, form);
  app.root.append(element);
  element.showModal();
  return element;
}

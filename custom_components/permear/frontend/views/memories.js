// One search box over the memories and the journal.

import { attempt, button, card, chip, h, list, live, placeOf, quiet, row } from "../dom.js";
import { field, select } from "../forms.js";
import { journal, styles as journalStyles } from "./journal.js";
import { editMemory, styles as editorStyles } from "./memory-editor.js";
import { lastDay, opener, TYPES } from "./memory-fields.js";
import { styles as versionStyles } from "./memory-versions.js";

/** @import { App, View } from "../panel.js" */
/** @import { Listed } from "./memory-fields.js" */

const PAGE = 10;
const KINDS = ["pinned", "private", "learned", ...TYPES, "deleted"];

/**
 * @param {App} app
 * @returns {View}
 */
export function memories(app) {
  const { t } = app;
  const facts = memoryList(app);
  const days = journal(app);
  const search = h("input", { type: "search", maxlength: 200, placeholder: t("search_example"), oninput: app.refresh });
  const box = h("div", { class: "toolbar", role: "search" }, field(t("search_both"), search));
  const both = h("div", { class: "columns" }, facts.root, days.root);
  return {
    root: h("div", { class: "stack memories" }, card(null, box), both, preview(app)),
    refresh: () => Promise.all([facts, days].map((part) => part.refresh(search.value.trim()))),
  };
}

/** @param {App} app */
function memoryList(app) {
  const { t } = app;
  const wanted = { query: "", kind: "", offset: 0, limit: PAGE };
  /** @param {Partial<typeof wanted>} change */
  function ask(change) {
    Object.assign(wanted, { offset: 0 }, change);
    app.refresh();
  }
  const results = live((/** @type {{ items: Listed[], total: number } & typeof wanted} */ { items, total, offset, query, kind }) => [
    list(items.map((memory) => memoryRow(app, memory)), t(query || kind ? "no_matches" : "no_memories")),
    total > PAGE && pager(app, offset, total, (to) => ask({ offset: to })),
  ]);
  const kinds = ["", ...KINDS].map((kind) => /** @type {const} */ ([kind, t(`kind_${kind || "all"}`)]));
  const toolbar = h(
    "div",
    { class: "toolbar" },
    field(t("show"), select(kinds, "", ({ target }) => ask({ kind: target.value }))),
    button(app, t("add_memory"), () => editMemory(app), "primary"),
  );

  /** @param {string} query */
  async function refresh(query) {
    if (query !== wanted.query) Object.assign(wanted, { query, offset: 0 });
    const asked = { ...wanted };
    const page = await app.call("memory_list", asked);
    if (asked.offset && !page.items.length) ask({});
    else results.update({ ...page, ...asked });
  }

  return { root: card(t("memories"), toolbar, results), refresh };
}

/**
 * @param {App} app
 * @param {Listed} memory
 */
function memoryRow(app, memory) {
  const { t } = app;
  return row(
    `${memory.private} ${memory.name}`,
    opener(app, h("p", {}, memory.description), () => editMemory(app, memory)),
    memory.pinned && chip(t("kind_pinned"), "accent"),
    memory.private && chip(t("kind_private"), "warning"),
    memory.via === "learned" && chip(t("kind_learned"), "ok"),
    memory.expires && chip(t("until", { time: lastDay(app, memory.expires) })),
  );
}

/** @type {(app: App, offset: number, total: number, go: (offset: number) => void) => HTMLElement} */
function pager({ t }, offset, total, go) {
  /** @type {(label: string, to: number) => HTMLElement} */
  const turn = (label, to) => {
    const isOff = to < 0 || to >= total;
    // Not `disabled`, which would take the focus from it on the last page.
    return h("button", { "aria-disabled": String(isOff), onclick: () => isOff || go(to) }, t(label));
  };
  const range = t("range", { first: offset + 1, last: Math.min(offset + PAGE, total), total });
  return h("footer", {}, quiet(range), h("span", { class: "gap" }), turn("previous", offset - PAGE), turn("next", offset + PAGE));
}

/** @param {App} app */
function preview(app) {
  const { t } = app;
  const input = h("input", { type: "text" });
  const result = h("div");
  async function show() {
    const { prompt, characters } = await app.call("prompt_preview", { text: input.value });
    result.replaceChildren(h("p", { class: "quiet" }, t("characters", { count: characters })), h("pre", { tabindex: 0 }, prompt));
  }
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    attempt(app, placeOf(input), show);
  }
  const form = h("form", { class: "toolbar", onsubmit }, field(t("if_i_said"), input), h("button", { type: "submit" }, t("show_prompt")));
  return card(null, h("details", {}, h("summary", {}, t("agent_sees")), form, result));
}

export const styles = `
.memories [role="search"] { margin: 0; }
.memories [role="search"] input { font-size: 16px; }
.memories .toolbar .field:first-child { flex-basis: 120px; }
.memories button.open { min-height: 32px; }
${journalStyles}${editorStyles}${versionStyles}`;

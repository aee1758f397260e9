// @ts-nocheck
// Finding memories, and seeing what the agent would be told.

import { attempt, button, card, chip, h, list, live, quiet, row } from "../dom.js";
import { field, select } from "../forms.js";
import { editMemory, TYPES } from "./memory-editor.js";

const PAGE = 25;
const KINDS = ["pinned", "private", "learned", ...TYPES, "deleted"];

export function memories(app) {
  const { t } = app;
  const wanted = { query: "", kind: "", offset: 0, limit: PAGE };
  const ask = (change) => {
    Object.assign(wanted, { offset: 0 }, change);
    app.refresh();
  };
  const results = live(({ items, total, offset, isFiltered }) => [
    list(items.map((memory) => memoryRow(app, memory)), t(isFiltered ? "no_matches" : "no_memories")),
    total > PAGE && pager(app, offset, total, ask),
  ]);
  const toolbar = h(
    "div",
    { class: "toolbar" },
    field(t("search"), h("input", { type: "search", oninput: ({ target }) => ask({ query: target.value }) })),
    field(
      t("show"),
      select([["", t("kind_all")], ...KINDS.map((kind) => [kind, t(`kind_${kind}`)])], "", ({ target }) => ask({ kind: target.value })),
    ),
    button(app, t("add_memory"), () => editMemory(app), "primary"),
  );
  return {
    root: h("div", { class: "stack" }, card(null, toolbar, results), preview(app)),
    async refresh() {
      const asked = { ...wanted };
      const page = await app.call("memory_list", asked);
      if (asked.offset && !page.items.length) ask({});
      else results.update({ ...page, offset: asked.offset, isFiltered: Boolean(asked.query || asked.kind) });
    },
  };
}

function memoryRow(app, memory) {
  const { t } = app;
  return row(memory.name,
    button(app, [h("p", {}, memory.description), quiet(memory.name)], () => editMemory(app, memory), "open"),
    memory.pinned && chip(t("kind_pinned"), "accent"),
    memory.private && chip(t("kind_private"), "warning"),
    memory.via === "learned" && chip(t("kind_learned"), "ok"),
    memory.expires && chip(t("until", { time: memory.expires })),
  );
}

function pager({ t }, offset, total, ask) {
  const turn = (label, to) =>
    h("button", { disabled: to < 0 || to >= total, onclick: () => ask({ offset: to }) }, t(label));
  const range = t("range", { first: offset + 1, last: Math.min(offset + PAGE, total), total });
  return h("footer", {}, quiet(range), h("span", { class: "gap" }), turn("previous", offset - PAGE), turn("next", offset + PAGE));
}

function preview(app) {
  const { t } = app;
  const input = h("input", { type: "text" });
  const result = h("div");
  async function show() {
    const { prompt, characters } = await app.call("prompt_preview", { text: input.value });
    result.replaceChildren(quiet(t("characters", { count: characters })), h("pre", { tabindex: 0 }, prompt));
  }
  const form = h(
    "form",
    {
      class: "toolbar",
      onsubmit(event) {
        event.preventDefault();
        attempt(app, form, show);
      },
    },
    field(t("if_i_said"), input),
    h("button", { type: "submit" }, t("show_prompt")),
  );
  return card(t("agent_sees"), form, result);
}

export const styles = ``;

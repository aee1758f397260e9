// One memory: its text and settings, where it came from, and taking it away.

import { button, h, live, present, quiet, row } from "../dom.js";
import { dialog, field, select } from "../forms.js";
import { differences, FIELDS, TYPES, valueOf } from "./memory-fields.js";
import { versions } from "./memory-versions.js";

/** @import { App } from "../panel.js" */
/** @import { Field, Listed, Memory, Values, Version } from "./memory-fields.js" */

/** @type {Values} */
const BLANK = { content: "", description: "", type: "user", expires: null, pinned: false, private: false };

/**
 * Opens a memory, or with none a form for a new one.
 * @param {App} app
 * @param {Listed} [listed]
 */
export async function editMemory(app, listed) {
  const { t } = app;
  /** What the form is a change to. @type {Memory | undefined} */
  let base = listed && (await app.call("memory_open", { name: listed.name, private: listed.private }));
  const isDeleted = base && !base.revision;
  const form = memoryForm(app, base ?? BLANK, base?.name);
  const collision = h("div");
  const restore = (/** @type {Version} */ { version }) => undoably("memory_restore", "memory_restored", { version });
  const past = live((/** @type {Memory | null} */ memory) => memory && [origin(app, memory), memory.versions.length > 0 && versions(app, memory, restore)]);

  async function save() {
    const values = form.values();
    if (!values.content.trim()) throw new Error(t("memory_blank"));
    try {
      await app.call("memory_edit", { ...values, name: form.name.value, revision: base?.revision, was_private: base?.private });
    } catch (error) {
      if (!base || /** @type {{ code?: string }} */ (error).code !== "edit_collision") throw error;
      const theirs = await asItIsNow(app, base);
      collision.replaceChildren(theirs ? merge(app, form, base, theirs) : "");
      base = theirs;
      past.update(theirs ?? null);
      throw new Error(t(theirs ? "memory_collision" : "memory_gone"), { cause: error });
    }
  }

  /** @type {(operation: string, undone: string, fields?: object) => Promise<void>} */
  async function undoably(operation, undone, fields) {
    const { name, private: isPrivate } = /** @type {Memory} */ (base ?? listed);
    // As the household, or a private memory of the same name would be the one meant.
    const how = { shared: !isPrivate };
    await app.call(operation, { name, ...fields }, how);
    shown.close();
    app.offerUndo(t(undone), () => app.call(isDeleted ? "memory_delete" : "memory_restore", { name }, how));
  }

  async function erase() {
    const { name, private: isPrivate } = /** @type {Memory} */ (base ?? listed);
    await app.call("memory_erase", { name, private: isPrivate });
    shown.close();
  }

  past.update(base ?? null);
  const shown = dialog(app, t(isDeleted ? "memory_title_deleted" : base ? "memory_title" : "add_memory"), {
    body: [
      !isDeleted && [form.main, form.more(base?.may_erase && eraser(app, erase))],
      past,
      isDeleted && base?.may_erase && eraser(app, erase),
      collision,
    ],
    onsubmit: !isDeleted && save,
    buttons: base?.revision && button(app, t("delete"), () => undoably("memory_delete", "memory_deleted"), "danger"),
  });
}

/**
 * @param {App} app
 * @param {Values} first
 * @param {string} [fixedName]
 */
function memoryForm({ t }, first, fixedName) {
  const inputs = {
    content: h("textarea", { rows: 3 }),
    description: h("input", { maxlength: 1000 }),
    type: select(TYPES.map((type) => [type, t(`kind_${type}`)]), first.type),
    expires: h("input", { type: "date", max: "9998-12-31" }),
    pinned: h("input", { type: "checkbox" }),
    private: h("input", { type: "checkbox" }),
  };
  const name = h("input", { value: fixedName, readonly: Boolean(fixedName) });
  let { expires } = first;

  /** @type {(key: Field, from: Values) => void} */
  function take(key, from) {
    const value = from[key] ?? "";
    if (key === "expires") ({ expires } = from);
    if (typeof value === "boolean") Object.assign(inputs[key], { checked: value });
    else inputs[key].value = key === "expires" ? value.slice(0, 10) : value;
  }

  /** @returns {Values} */
  const values = () => ({
    content: inputs.content.value,
    description: inputs.description.value,
    type: inputs.type.value,
    // The picker has no time of day, so a memory keeps its own while its day stays.
    expires: inputs.expires.value === expires?.slice(0, 10) ? expires : inputs.expires.value,
    pinned: inputs.pinned.checked,
    private: inputs.private.checked,
  });

  for (const key of FIELDS) take(key, first);
  const labelled = (/** @type {Field} */ key) => field(t(`memory_${key}`), inputs[key]);
  return {
    name,
    take,
    values,
    main: [labelled("content"), h("div", { class: "toolbar" }, labelled("type"), labelled("expires")), labelled("pinned"), labelled("private")],
    // A description that was written for the old text has to be in sight when that changes.
    more: (/** @type {HTMLElement | false | undefined} */ last) =>
      h("details", { open: Boolean(first.description) }, h("summary", {}, t("memory_more")), labelled("description"), field(t("memory_name"), name), last),
  };
}

/**
 * Returns a memory that has changed, also if it became private or shared, unless it has gone.
 * @param {App} app
 * @param {Memory} old
 * @returns {Promise<Memory | undefined>}
 */
async function asItIsNow(app, old) {
  for (const isPrivate of [old.private, !old.private]) {
    const found = await app.call("memory_open", { name: old.name, private: isPrivate }).catch((error) => {
      if (!["memory_unknown", "private_needs_user"].includes(error.code)) throw error;
    });
    if (found?.revision) return found;
  }
  return undefined;
}

/**
 * Takes into the form what only the other person changed, and lists all that they did.
 * @param {App} app
 * @param {ReturnType<typeof memoryForm>} form
 * @param {Values} base
 * @param {Values} theirs
 */
function merge(app, form, base, theirs) {
  const { t } = app;
  const changed = differences(base, theirs);
  const mine = differences(base, form.values());
  for (const key of changed) if (!mine.includes(key)) form.take(key, theirs);
  const rows = live((/** @type {Field[]} */ disputed) =>
    h("ul", {}, changed.map((key) => {
      const isDisputed = disputed.includes(key);
      const useTheirs = () => {
        form.take(key, theirs);
        update();
      };
      return row(
        key,
        [h("p", {}, `${t(`memory_${key}`)}: ${valueOf(app, theirs, key)}`), quiet(t(isDisputed ? "memory_disputed" : "memory_taken"))],
        isDisputed && button(app, t("memory_use_theirs"), useTheirs),
      );
    })),
  );
  const update = () => rows.update(differences(form.values(), theirs));
  update();
  return changed.length ? h("div", { class: "collision" }, h("h3", {}, t("memory_their_changes")), rows) : "";
}

/**
 * Erasing cannot be undone, so it takes two steps.
 * @param {App} app
 * @param {() => Promise<void>} erase
 */
function eraser(app, erase) {
  const { t } = app;
  const asking = (/** @type {boolean} */ isAsking) => () => step.update(isAsking);
  const step = live((/** @type {boolean} */ isAsking) =>
    h(
      "div",
      { class: isAsking ? "erasing asks" : "erasing" },
      isAsking && h("p", { role: "alert" }, t("erase_confirm")),
      // One button asks and takes the question back, so a second Enter or click never erases.
      h("button", { key: "ask", type: "button", class: isAsking ? "" : "danger", onclick: asking(!isAsking) }, t(isAsking ? "erase_keep" : "erase_ask")),
      isAsking && button(app, t("erase"), erase, "danger"),
    ),
  );
  step.update(false);
  return step;
}

/**
 * @param {App} app
 * @param {Memory} memory
 */
function origin({ t, when }, memory) {
  const place = memory.saved_on ?? (memory.via && t(`via_${memory.via}`, {}, memory.via));
  const who = present([memory.saved_by && t("saved_by", { name: memory.saved_by }), place && t("saved_from", { place })]).join(" · ");
  return [quiet(present([who || t("by_hand"), memory.saved_at && when(memory.saved_at)]).join(" · ")), memory.notes.map(quiet)];
}

export const styles = `
.collision, .erasing.asks { margin: 8px 0; padding: 8px 12px; border: 1px solid var(--warning-color); border-radius: 8px; }
.collision h3 { margin-top: 0; }
.erasing.asks { border-color: var(--error-color); }
`;

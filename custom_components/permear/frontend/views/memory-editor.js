// @ts-nocheck
// One memory: its text, where it came from, and its earlier versions.

import { button, h, list, present, quiet, row } from "../dom.js";
import { dialog, field, select } from "../forms.js";

export const TYPES = ["user", "feedback", "project", "reference", "vocabulary"];

export async function editMemory(app, listed) {
  const { t } = app;
  const which = listed && { name: listed.name, private: listed.private };
  const memory = listed ? await app.call("memory_open", which) : { type: "user" };
  const isDeleted = listed && !memory.revision;
  const inputs = {
    content: h("textarea", { rows: 4, required: true, value: memory.content }),
    name: h("input", { value: memory.name, readonly: Boolean(listed) }),
    description: h("input", { value: memory.description }),
    type: select(TYPES.map((type) => [type, t(`kind_${type}`)]), memory.type),
    expires: h("input", { value: memory.expires, placeholder: "2030-12-31" }),
    pinned: h("input", { type: "checkbox", checked: memory.pinned }),
    private: h("input", { type: "checkbox", checked: memory.private }),
  };
  const newer = h("div");
  let { revision } = memory;

  async function save() {
    const typed = Object.entries(inputs).map(([key, input]) => [key, input.type === "checkbox" ? input.checked : input.value]);
    try {
      await app.call("memory_edit", { ...Object.fromEntries(typed), revision, was_private: memory.private });
    } catch (error) {
      if (error.code === "edit_collision") {
        // Saving again replaces the version that is now in sight, which the history keeps.
        const theirs = await app.call("memory_open", which);
        revision = theirs.revision;
        newer.replaceChildren(h("h3", {}, t("newer_version")), h("pre", {}, theirs.content), quiet(t("save_again")));
      }
      throw error;
    }
  }

  // As the household, or a private memory of the same name would be the one meant.
  const closing = (operation, fields) => async () => {
    await app.call(operation, fields, { shared: !memory.private });
    shown.close();
  };
  const erase = async () => /* eslint-disable-line no-alert */ confirm(t("erase_confirm")) && closing("memory_erase", which)();
  const restore = ({ version }) => closing("memory_restore", { name: memory.name, version });
  const shown = dialog(app, listed ? memory.name : t("add_memory"), {
    body: [
      !isDeleted && Object.entries(inputs).map(([key, input]) => field(t(`memory_${key}`), input)),
      newer,
      listed && origin(app, memory),
      memory.versions?.length > 0 && versions(app, memory.versions, restore, isDeleted),
    ],
    onsubmit: !isDeleted && save,
    buttons: [
      memory.revision && button(app, t("delete"), closing("memory_delete", { name: memory.name }), "danger"),
      memory.may_erase && button(app, t("erase"), erase, "danger"),
    ],
  });
}

function origin({ t, when }, memory) {
  const parts = [
    memory.saved_by && t("saved_by", { name: memory.saved_by }),
    (memory.saved_on ?? memory.via) && t("saved_from", { place: memory.saved_on ?? t(`via_${memory.via}`, {}, memory.via) }),
    memory.saved_at && when(memory.saved_at),
  ];
  return [quiet(present(parts).join(" · ") || t("by_hand")), memory.notes.map(quiet)];
}

function versions(app, kept, restore, open) {
  const { t, when } = app;
  const rows = kept.map((old) =>
    row(old.version, [h("p", {}, old.content), quiet(t("until", { time: when(old.until) }))], button(app, t("restore"), restore(old))),
  );
  return h("details", { open }, h("summary", {}, t("versions", { count: kept.length })), list(rows));
}

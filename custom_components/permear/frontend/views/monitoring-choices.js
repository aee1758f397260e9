// What the viewer may choose from in the dialogs of monitors and mutes.

import { picker } from "../forms.js";

/** @import { App } from "../panel.js" */

/** @typedef {{ is_admin: boolean, entities: string[] | null }} Choices An admin may choose any entity. */

/** @type {(app: App) => Promise<Choices>} */
export const choices = (app) => app.call("monitor_choices");

/**
 * @param {App} app
 * @param {Choices} offered
 * @param {(entityId?: string) => void} [onchange]
 */
export const entityPicker = (app, { entities }, onchange) =>
  picker(app, { label: app.t("monitor_target"), selector: { entity: entities ? { include_entities: entities } : {} }, onchange });

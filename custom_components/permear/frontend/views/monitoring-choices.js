// What the viewer may choose from in the dialogs of monitors and mutes.

/** @import { App } from "../panel.js" */

/** @typedef {{ is_admin: boolean, entities: string[] | null }} Choices An admin may choose any entity. */

/** @type {(app: App) => Promise<Choices>} */
export const choices = (app) => app.call("monitor_choices");

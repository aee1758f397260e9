// What was told or held back, what is monitored, and what is muted.

import { button, card, chip, h, list, live, present, quiet, row } from "../dom.js";
import { field } from "../forms.js";
import { alertRow } from "./alert-row.js";
import { correctRole, setMonitor, startMonitor } from "./monitoring-editor.js";
import { mutesCard } from "./monitoring-mutes.js";

/** @import { App, Hass, View } from "../panel.js" */
/** @import { Child } from "../patch.js" */
/** @import { Alert } from "./alert-row.js" */
/** @import { Mute } from "./monitoring-mutes.js" */

/** @typedef {{ text: string, critical: boolean, owner?: string, own?: object }} Condition */
/** @typedef {{ entity_id: string, name: string, state: string | null, role?: string, role_reason?: string, conditions?: Condition[], needs_admin?: boolean }} Monitor */

const PAGE = 10;

export const styles = `
.help { margin-bottom: 12px; }
/* Its placeholder has too little contrast in the dark theme. */
ha-entity-picker { --secondary-text-color: color-mix(in srgb, var(--primary-text-color) 80%, var(--card-background-color)); }
dialog fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
.monitor-details { flex-basis: 100%; min-width: 0; margin-top: -4px; }
.monitor-line { display: flex; align-items: center; gap: 4px; }
.monitor-line p { flex: 1; }
.monitor-line button { flex: none; min-height: 32px; font-weight: 400; }
.monitor-name .chip { margin-inline-start: 8px; }
`;

/** @type {(app: App) => View} */
export function monitoring(app) {
  const shown = { alerts: PAGE, monitors: PAGE, query: "" };
  /** @type {{ alerts: Alert[], mutes: Mute[], monitors: Monitor[] }} */
  let data = { alerts: [], mutes: [], monitors: [] };

  /** @param {Partial<typeof shown>} change */
  function show(change) {
    content.update({ ...data, shown: Object.assign(shown, change) });
  }

  /** @type {(kind: "alerts" | "monitors", total: number) => false | HTMLElement} */
  const more = (kind, total) =>
    total > shown[kind] && h("button", { key: "more", type: "button", onclick: () => show({ [kind]: shown[kind] + 5 * PAGE }) }, app.t("show_more"));

  function alertsCard() {
    const rows = data.alerts.slice(0, shown.alerts).map((alert) => alertRow(app, alert));
    return card(app.t("alerts"), list(rows, app.t("no_alerts")), more("alerts", data.alerts.length));
  }

  function monitorsCard() {
    const { t } = app;
    const found = data.monitors.filter(({ name }) => name.toLowerCase().includes(shown.query));
    const oninput = (/** @type {Event & { target: HTMLInputElement }} */ { target }) => show({ query: target.value.trim().toLowerCase() });
    return card(
      t("monitored"),
      (data.monitors.length > PAGE || shown.query) && field(t("monitor_find"), h("input", { type: "search", oninput })),
      list(found.slice(0, shown.monitors).map((monitor) => monitorRow(app, monitor)), t(shown.query ? "monitor_none_found" : "no_monitors")),
      more("monitors", found.length),
      h("footer", {}, button(app, t("role_correct"), () => correctRole(app)), button(app, t("monitor_start"), () => startMonitor(app), "primary")),
    );
  }

  const content = live(() => [h("div", { class: "stack" }, alertsCard()), h("div", { class: "stack" }, monitorsCard(), mutesCard(app, data.mutes))]);
  return {
    root: h("div", { class: "columns" }, content),
    async refresh() {
      const [told, watched] = await Promise.all(["alerts", "monitors"].map((topic) => app.call("status", { topic })));
      data = { alerts: told.items, mutes: told.mutes, monitors: watched.items.map((/** @type {Monitor} */ monitor) => withShownState(app, monitor)) };
      show({});
    },
  };
}

/**
 * @param {App} app
 * @param {Monitor} monitor
 */
function monitorRow(app, { entity_id: target, name, state, role, role_reason: reason, conditions = [], needs_admin: isFixed }) {
  const { t } = app;
  const stop = (/** @type {object} */ fields, /** @type {string} */ done) => setMonitor(app, { target, enabled: false, ...fields }, done);
  const line = (/** @type {string} */ key, /** @type {Child[]} */ ...parts) => h("div", { key, class: "monitor-line" }, parts);
  const item = row(
    target,
    h("p", { class: "monitor-name" }, name, state && chip(state)),
    !isFixed && button(app, t("stop"), () => stop({}, t("monitor_stopped", { name }))),
  );
  item.append(
    h(
      "div",
      { key: "details", class: "monitor-details" },
      role && line("role", quiet(`${t(`role_${role}`)} · ${reason}`), !isFixed && button(app, t("role_change"), () => correctRole(app, target))),
      conditions.map(({ text, critical, owner, own }) =>
        line(
          `${text} ${owner}`,
          quiet(present([t("alert_when", { text }), owner]).join(" · ")),
          critical && chip(t("critical"), "error"),
          own && !isFixed && button(app, t("condition_remove"), () => stop(own, t("condition_removed", { text }))),
        ),
      ),
    ),
  );
  return item;
}

/** Words a monitor's state as Home Assistant does for this viewer. @type {(app: App, monitor: Monitor) => Monitor} */
function withShownState(app, monitor) {
  const hass = /** @type {Hass & { formatEntityState: (state: object) => string }} */ (app.hass());
  const state = hass.states[monitor.entity_id];
  return state ? { ...monitor, state: hass.formatEntityState(state) } : monitor;
}

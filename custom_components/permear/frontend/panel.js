// The panel's frame: its tabs, its connection to PERMEAR, and live updates.

import { h, placeOf, reasonOf, warn } from "./dom.js";
import { guardPresses } from "./presses.js";
import { STYLES } from "./styles.js";
import { undoBar } from "./undo.js";
import * as learning from "./views/learning.js";
import * as memories from "./views/memories.js";
import * as monitoring from "./views/monitoring.js";
import * as tasks from "./views/tasks.js";
import * as today from "./views/today.js";

/**
 * The parts of Home Assistant's `hass` object that the panel uses.
 * @typedef {object} Hass
 * @property {string} language
 * @property {{ time_zone: string }} config
 * @property {Record<string, { state: string, attributes: Record<string, any> }>} states
 * @property {(message: object) => Promise<any>} callWS
 * @property {Connection} connection
 */

/**
 * @typedef {object} Connection
 * @property {(listener: () => void, message: object) => Promise<() => void>} subscribeMessage
 * @property {(event: string, listener: () => void) => void} addEventListener
 * @property {(event: string, listener: () => void) => void} removeEventListener
 */

/**
 * What a view is given.
 * @typedef {object} App
 * @property {(key: string, values?: Record<string, any>, otherwise?: string) => string} t translates
 * @property {(iso: string) => string} when words a moment, in the home's time zone
 * @property {(date: string) => string} weekday
 * @property {() => Hass} hass
 * @property {(operation: string, fields?: object, how?: { shared?: boolean }) => Promise<any>} call
 * @property {(id: string, approve: boolean) => Promise<{ failure: string | null }>} decide
 * @property {() => Promise<void>} refresh asks again for what the view shows
 * @property {(text: string, undo: () => unknown) => void} offerUndo
 * @property {ShadowRoot} root
 * @property {HTMLElement} problem shows a failure that has to outlive its row
 */

/** @typedef {{ root: HTMLElement, refresh: () => Promise<unknown> }} View */

/** @type {Record<string, { icon: string, make: (app: App) => View, styles: string }>} */
const VIEWS = {
  today: { icon: "mdi:calendar-today", make: today.today, styles: today.styles },
  tasks: { icon: "mdi:clipboard-check-outline", make: tasks.tasks, styles: tasks.styles },
  memories: { icon: "mdi:brain", make: memories.memories, styles: memories.styles },
  monitoring: { icon: "mdi:eye-outline", make: monitoring.monitoring, styles: monitoring.styles },
  learning: { icon: "mdi:school-outline", make: learning.learning, styles: learning.styles },
};

/**
 * Returns the functions that word things in the user's language.
 * @param {Hass} hass
 * @returns {Promise<Pick<App, "t" | "when" | "weekday">>}
 */
async function wording({ language, config, callWS }) {
  const { resources } = await callWS({ type: "frontend/get_translations", language, category: "common", integration: ["permear"] });
  const time = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short", timeZone: config.time_zone });
  const weekday = new Intl.DateTimeFormat(language, { weekday: "short", timeZone: "UTC" });
  return {
    t: (key, values = {}, otherwise = key) =>
      String(resources[`component.permear.common.panel_${key}`] ?? otherwise).replace(/\{(\w+)\}/g, (_, name) => values[name]),
    when: (iso) => (Number.isNaN(Date.parse(iso)) ? iso : time.format(new Date(iso))),
    weekday: (date) => weekday.format(new Date(date)),
  };
}

class PermearFrame extends HTMLElement {
  #root = this.attachShadow({ mode: "open" });
  #menu = h("ha-menu-button");
  #outage = h("div");
  #content = h("div");
  #path = "";
  #isStale = false;
  /** The views that have been opened. They are kept, with their drafts. @type {Map<string, View>} */
  #views = new Map();
  /** @type {Hass | undefined} */
  #hass;
  /** @type {App | undefined} */
  #app;
  /** @type {Promise<() => void> | undefined} */
  #unsubscribe;
  /** @type {Promise<void> | undefined} */
  #refreshing;

  constructor() {
    super();
    guardPresses(this.#root, (button) => warn(placeOf(button), this.#app?.t("list_changed")));
  }

  /** @param {Hass} hass */
  set hass(hass) {
    const isNewLanguage = hass.language !== this.#hass?.language;
    this.#hass = hass;
    Object.assign(this.#menu, { hass });
    if (isNewLanguage) this.#build(hass);
    this.#listen();
  }

  /** @param {boolean} narrow */
  set narrow(narrow) {
    Object.assign(this.#menu, { narrow });
  }

  /** @param {{ path: string }} route */
  set route(route) {
    this.#path = route.path.slice(1);
    this.#show();
  }

  connectedCallback() {
    // A dialog stops being modal when it leaves the page.
    for (const dialog of this.#root.querySelectorAll("dialog")) {
      dialog.open = false;
      dialog.showModal();
    }
    this.#listen();
    this.#refresh();
  }

  disconnectedCallback() {
    this.#hass?.connection.removeEventListener("ready", this.#refresh);
    this.#unsubscribe?.then((stop) => stop()).catch(() => {});
    this.#unsubscribe = undefined;
  }

  #listen() {
    if (!this.#hass || !this.isConnected || this.#unsubscribe) return;
    const { connection } = this.#hass;
    connection.addEventListener("ready", this.#refresh);
    this.#unsubscribe = connection.subscribeMessage(this.#refresh, { type: "permear/subscribe" });
  }

  /** @param {Hass} first */
  async #build(first) {
    const hass = () => this.#hass ?? first;
    /** @type {App} */
    const app = {
      ...(await wording(first)),
      hass,
      call: (operation, fields = {}, how = {}) =>
        hass().callWS({ type: "permear/call", operation, fields, language: first.language, ...how }),
      decide: (id, approve) => hass().callWS({ type: "permear/decide", approval_id: id, approve }),
      refresh: this.#refresh,
      offerUndo: (text, undo) => bar.offer(text, undo),
      root: this.#root,
      problem: h("div", { class: "problem" }),
    };
    const bar = undoBar(app);
    const tabs = Object.entries(VIEWS).map(([name, { icon }]) =>
      h("a", { href: `/permear/${name}`, "data-view": name }, h("ha-icon", { icon }), h("span", {}, app.t(name))),
    );
    this.#root.replaceChildren(
      h("style", {}, STYLES, Object.values(VIEWS).map(({ styles }) => styles)),
      h("header", {}, this.#menu, h("h1", {}, "PERMEAR"), h("nav", { "aria-label": "PERMEAR" }, tabs)),
      h("main", { tabindex: -1, onkeydown: bar.onkeydown }, this.#outage, app.problem, this.#content, bar.root),
    );
    this.#app = app;
    this.#views.clear();
    this.#show();
  }

  get #name() {
    return Object.hasOwn(VIEWS, this.#path) ? this.#path : "today";
  }

  #show() {
    const [app, name] = [this.#app, this.#name];
    if (!app) return;
    const view = this.#views.get(name) ?? VIEWS[name].make(app);
    this.#views.set(name, view);
    if (view.root.parentNode) return;
    for (const tab of this.#root.querySelectorAll("nav a")) {
      tab.ariaCurrent = tab.getAttribute("data-view") === name ? "page" : "false";
    }
    warn(app.problem);
    this.#content.replaceChildren(view.root);
    this.#refresh();
  }

  // One request at a time, and one more if something changed meanwhile.
  #refresh = () => {
    this.#isStale = true;
    this.#refreshing ??= this.#catchUp().finally(() => (this.#refreshing = undefined));
    return this.#refreshing;
  };

  async #catchUp() {
    while (this.#isStale && this.#app) {
      this.#isStale = false;
      try {
        await this.#views.get(this.#name)?.refresh();
        warn(this.#outage);
      } catch (error) {
        warn(this.#outage, reasonOf(this.#app, error));
      }
    }
  }
}

// Home Assistant makes its panels anew after a restart, so each one borrows the same frame, drafts and all.
class PermearPanel extends HTMLElement {
  /** @type {PermearFrame | undefined} */
  static #frame;

  /** @param {Partial<Pick<PermearFrame, "hass" | "narrow" | "route">>} properties */
  setProperties(properties) {
    this.style.display = "block";
    const frame = (PermearPanel.#frame ??= new PermearFrame());
    Object.assign(frame, properties);
    if (frame.parentNode !== this) this.append(frame);
  }
}

if (!customElements.get("permear-panel")) {
  customElements.define("permear-frame", PermearFrame);
  customElements.define("permear-panel", PermearPanel);
}

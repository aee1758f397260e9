// The panel's frame: its tabs, its connection to PERMEAR, and live updates.

import { h, notice, placeOf, warn } from "./dom.js";
import { guardPresses } from "./presses.js";
import { STYLES } from "./styles.js";
import { learning } from "./views/learning.js";
import { memories } from "./views/memories.js";
import { monitoring } from "./views/monitoring.js";
import { overview } from "./views/overview.js";
import { tasks } from "./views/tasks.js";

// A view takes the app, and returns { root, refresh }.
const VIEWS = { overview, memories, tasks, monitoring, learning };
const ICONS = {
  overview: "mdi:view-dashboard-outline",
  memories: "mdi:brain",
  tasks: "mdi:clipboard-check-outline",
  monitoring: "mdi:eye-outline",
  learning: "mdi:school-outline",
};

class PermearPanel extends HTMLElement {
  #hass;
  #narrow = false;
  #path = "";
  #app;
  #frame;
  #view;
  #unsubscribe;
  #refreshing;
  #isStale = false;

  constructor() {
    super();
    guardPresses(this.attachShadow({ mode: "open" }), (button) => warn(placeOf(button), this.#app.t("list_changed")));
  }

  set hass(hass) {
    const isNewLanguage = hass.language !== this.#hass?.language;
    this.#hass = hass;
    if (this.#frame) this.#frame.menu.hass = hass;
    if (isNewLanguage) this.#build();
    this.#listen();
  }

  set narrow(narrow) {
    this.#narrow = narrow;
    if (this.#frame) this.#frame.menu.narrow = narrow;
  }

  set route(route) {
    this.#path = route.path.slice(1);
    this.#show();
  }

  connectedCallback() {
    this.#listen();
    this.#refresh();
  }

  disconnectedCallback() {
    this.#unsubscribe?.then((stop) => stop()).catch(() => {});
    this.#unsubscribe = undefined;
  }

  #listen() {
    if (this.#hass && this.isConnected) {
      this.#unsubscribe ??= this.#hass.connection.subscribeMessage(() => this.#refresh(), {
        type: "permear/subscribe",
      });
    }
  }

  async #build() {
    const { language } = this.#hass;
    const { resources } = await this.#hass.callWS({
      type: "frontend/get_translations",
      language,
      category: "common",
      integration: ["permear"],
    });
    const zone = { timeZone: this.#hass.config.time_zone };
    const time = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short", ...zone });
    const weekday = new Intl.DateTimeFormat(language, { weekday: "short", timeZone: "UTC" });
    this.#app = {
      t: (key, values = {}, otherwise = key) =>
        (resources[`component.permear.common.panel_${key}`] ?? otherwise).replace(
          /\{(\w+)\}/g,
          (_, name) => values[name],
        ),
      when: (iso) => (Number.isNaN(Date.parse(iso)) ? iso : time.format(new Date(iso))),
      weekday: (date) => weekday.format(new Date(date)),
      call: (operation, fields = {}, how = {}) =>
        this.#hass.callWS({ type: "permear/call", operation, fields, language, ...how }),
      decide: (id, approve) => this.#hass.callWS({ type: "permear/decide", approval_id: id, approve }),
      refresh: () => this.#refresh(),
    };
    this.#drawFrame();
    this.#view = undefined;
    this.#show();
  }

  #drawFrame() {
    const { t } = this.#app;
    const menu = Object.assign(h("ha-menu-button"), { hass: this.#hass, narrow: this.#narrow });
    const tabs = Object.keys(VIEWS).map((name) =>
      h("a", { href: `/permear/${name}`, "data-view": name }, h("ha-icon", { icon: ICONS[name] }), h("span", {}, t(name))),
    );
    this.#frame = { menu, tabs, outage: h("div"), content: h("div") };
    // `problem` shows a failure that has to outlive its row.
    Object.assign(this.#app, { root: this.shadowRoot, problem: h("div", { class: "problem" }) });
    this.#app.root.replaceChildren(
      h("style", {}, STYLES),
      h("header", {}, menu, h("h1", {}, "PERMEAR"), h("nav", { "aria-label": "PERMEAR" }, tabs)),
      h("main", {}, this.#frame.outage, this.#app.problem, this.#frame.content),
    );
  }

  #show() {
    const name = Object.hasOwn(VIEWS, this.#path) ? this.#path : "overview";
    if (!this.#frame || this.#view?.name === name) return;
    for (const tab of this.#frame.tabs) {
      tab.setAttribute("aria-current", tab.dataset.view === name ? "page" : "false");
    }
    warn(this.#app.problem);
    this.#view = { name, ...VIEWS[name](this.#app) };
    this.#frame.content.replaceChildren(this.#view.root);
    this.#refresh();
  }

  // One request at a time, and one more if something changed meanwhile.
  #refresh() {
    this.#isStale = true;
    this.#refreshing ??= this.#catchUp().finally(() => (this.#refreshing = undefined));
    return this.#refreshing;
  }

  async #catchUp() {
    while (this.#isStale && this.#view) {
      this.#isStale = false;
      try {
        await this.#view.refresh();
        warn(this.#frame.outage);
      } catch (error) {
        this.#frame.outage.replaceChildren(notice(error));
      }
    }
  }
}

if (!customElements.get("permear-panel")) customElements.define("permear-panel", PermearPanel);

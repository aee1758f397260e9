// Moments: how they are shown, and the field that takes one.

import { h } from "../dom.js";
import { field } from "../forms.js";

/** @import { App } from "../panel.js" */

/** Returns the home's date, as in an ISO time. @type {(app: App, time?: Date) => string} */
export const dateAtHome = (app, time = new Date()) => time.toLocaleDateString("sv", { timeZone: app.hass().config.time_zone });

/** Words a moment with its weekday, which is what people check. @type {(app: App, iso: string) => string} */
export function moment(app, iso) {
  const { language, config } = app.hass();
  const [time, today] = [new Date(iso), dateAtHome(app)];
  const day = dateAtHome(app, time);
  /** @type {Intl.DateTimeFormatOptions} */
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone: config.time_zone }; // As in PERMEAR's sentences.
  if (day === today) return `${app.t("today")}, ${time.toLocaleString(language, clock)}`;
  const year = day.slice(0, 4) === today.slice(0, 4) ? undefined : "numeric";
  return time.toLocaleString(language, { ...clock, weekday: "short", day: "numeric", month: "short", year });
}

/** Returns a time on the home's clock as one would type it. @type {(iso?: string | null) => string} */
export const asTyped = (iso) => iso?.slice(0, 16).replace("T", " ") ?? "";

/**
 * A moment in words, with a calendar beside it that fills the words in.
 * @param {App} app
 * @param {{ label: string, value: string, required?: boolean, onchange: (text: string) => void }} options
 */
export function momentField({ t }, { label, value, required = false, onchange }) {
  /** @param {Event & { target: HTMLInputElement }} event */
  function picked({ target }) {
    const words = target.closest(".moment")?.querySelector("input");
    if (words && target.value) onchange((words.value = asTyped(target.value)));
  }
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => onchange(target.value);
  return h(
    "div",
    { class: "moment", key: label },
    field(label, h("input", { value, required, placeholder: t("task_moment_example"), autocomplete: "off", oninput })),
    h("input", { type: "datetime-local", "aria-label": t("task_calendar"), title: t("task_calendar"), oninput: picked }),
  );
}

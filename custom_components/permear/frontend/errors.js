// PERMEAR's refusals tell a model which field or tool to try next. A person gets other words.

/** @import { App } from "./panel.js" */

/**
 * Returns an app whose calls fail with the text of `panel_error_<code>`, where there is one.
 * @param {App} app
 * @returns {App}
 */
export const withPlainErrors = (app) => ({
  ...app,
  call: (...request) =>
    app.call(...request).catch((error) => {
      if (typeof error?.code !== "string") throw error;
      throw Object.assign(new Error(app.t(`error_${error.code}`, {}, error.message)), { code: error.code });
    }),
});

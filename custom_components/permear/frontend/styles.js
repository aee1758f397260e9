// Every colour is one of Home Assistant's, so themes apply.

export const STYLES = `
:host { display: block; min-height: 100vh; color: var(--primary-text-color);
  background: var(--primary-background-color); font-size: 14px; line-height: 1.5;
  --line: 1px solid var(--divider-color);
  /* Mixed with the text's colour, since the theme's own have too little contrast for small text. */
  --accent: color-mix(in srgb, var(--primary-color) 68%, var(--primary-text-color));
  --danger: color-mix(in srgb, var(--error-color) 65%, var(--primary-text-color)); }
* { box-sizing: border-box; }
:focus-visible { outline: 2px solid var(--primary-color); outline-offset: -2px; }

header { position: sticky; top: 0; z-index: 2; display: flex; align-items: center;
  height: var(--header-height, 56px); padding: 0 12px; border-bottom: var(--line);
  color: var(--app-header-text-color); background: var(--app-header-background-color); }
h1 { margin: 0 24px 0 12px; font-size: 20px; font-weight: 400; }
nav { display: flex; height: 100%; }
nav a { display: flex; align-items: center; gap: 8px; padding: 0 16px; color: inherit;
  text-decoration: none; white-space: nowrap; border-bottom: 2px solid transparent; }
nav a[aria-current="page"] { color: var(--accent); border-color: currentColor; }

main { max-width: 1120px; margin: 0 auto; padding: 16px 16px 72px; outline: 0; }
.stack, .columns { display: grid; gap: 16px; grid-template-columns: minmax(0, 1fr); align-content: start; }
.columns { grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); align-items: start; }
.live { display: contents; }
section { padding: 16px; border-radius: var(--ha-card-border-radius, 12px); }
h2 .chip { margin-inline-start: 8px; vertical-align: middle; }
h2 { margin: 0 0 8px; font-size: 18px; font-weight: 400; overflow-wrap: anywhere; }
h3 { margin: 12px 0 2px; font-size: 14px; font-weight: 500; }
p { margin: 0; white-space: pre-line; overflow-wrap: anywhere; }
a { color: var(--accent); }
pre { margin: 8px 0 0; padding: 12px; max-height: 420px; overflow: auto; font-size: 12px; border-radius: 8px;
  white-space: pre-wrap; overflow-wrap: anywhere; background: var(--secondary-background-color); }
summary { padding: 4px 0; cursor: pointer; color: var(--secondary-text-color); }
.sentence::first-letter { text-transform: uppercase; }
.quiet { color: var(--secondary-text-color); }
.notice { flex-basis: 100%; scroll-margin: 72px; margin: 8px 0; padding: 8px 12px; border-radius: 8px;
  background: color-mix(in srgb, var(--error-color) 16%, transparent); }

ul { margin: 0; padding: 0; list-style: none; }
li { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px; padding: 8px 0; }
li + li { border-top: var(--line); }
.main { flex: 1 1 180px; min-width: 0; }
.aside, .toolbar, footer { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
.aside { margin-inline-start: auto; }
.toolbar { align-items: end; margin: 8px 0; }
.toolbar .field { flex: 1 1 130px; margin: 0; }
.toolbar .field:first-child { flex: 3 1 200px; }
.gap { flex: 1; }
.bullets { padding-inline-start: 18px; list-style: disc; }
.bullets li { display: list-item; padding: 1px 0; border: 0; overflow-wrap: anywhere; }
.chip { padding: 2px 10px; font-size: 12px; white-space: nowrap; border-radius: 12px;
  background: color-mix(in srgb, var(--tint, var(--secondary-text-color)) 18%, transparent); }
.ok { --tint: var(--success-color); }
.warning { --tint: var(--warning-color); }
.error { --tint: var(--error-color); }
.accent { --tint: var(--primary-color); }
ha-icon.ok, ha-icon.warning { color: var(--tint); }

button { min-height: 40px; padding: 0 16px; font: inherit; font-weight: 500; cursor: pointer;
  color: var(--accent); background: none; border: 0; border-radius: 20px; }
button:hover { background: color-mix(in srgb, currentColor 12%, transparent); }
button:disabled { color: var(--disabled-text-color); cursor: default; background: none; }
button[aria-disabled="true"] { opacity: 0.6; cursor: default; }
button.primary { color: var(--card-background-color); background: var(--accent); }
button.primary:focus-visible { outline-offset: 2px; }
button.danger { color: var(--danger); }
button.open { width: 100%; padding: 0; color: inherit; font-weight: 400; text-align: start; border-radius: 4px; }
.field { display: grid; gap: 2px; margin-bottom: 12px; }
.field span { font-size: 12px; color: var(--secondary-text-color); }
.check { display: inline-flex; flex-direction: row-reverse; align-items: center; gap: 8px;
  min-height: 40px; margin-inline-end: 24px; }
input, select, textarea { width: 100%; min-height: 40px; padding: 8px 12px; font: inherit; color: inherit;
  background: var(--card-background-color); border: 1px solid var(--outline-hover-color, var(--divider-color));
  border-radius: 8px; }
input[readonly] { color: var(--secondary-text-color); }
input[type="checkbox"] { width: 18px; min-height: 18px; margin: 0; accent-color: var(--primary-color); }
textarea { resize: vertical; }
progress { width: 100%; height: 6px; appearance: none; overflow: hidden; border: 0; border-radius: 3px;
  background: var(--divider-color); }
progress::-webkit-progress-bar { background: none; }
progress::-webkit-progress-value { background: var(--primary-color); }
progress::-moz-progress-bar { background: var(--primary-color); }

dialog { width: 620px; max-width: calc(100vw - 16px); padding: 24px; color: inherit; border: 0;
  background: var(--card-background-color); border-radius: 24px; }
dialog::backdrop { background: rgb(0 0 0 / 50%); }
footer { margin-top: 8px; }
section > footer { justify-content: end; }

.bar-undo { position: fixed; z-index: 3; inset: auto 0 16px; display: flex; flex-wrap: wrap; align-items: center; gap: 0 4px;
  width: fit-content; max-width: min(560px, 100vw - 16px); margin: auto; padding: 4px 4px 4px 16px; border-radius: 12px;
  color: var(--card-background-color); background: var(--primary-text-color); box-shadow: 0 2px 12px rgb(0 0 0 / 30%); }
.bar-undo > p:first-child { flex: 1 1 120px; padding: 8px 0; }
.bar-undo button { color: inherit; font-weight: 700; }

@media (max-width: 1000px) {
  nav a { padding: 0 10px; }
}
@media (max-width: 870px) {
  nav { position: fixed; inset: auto 0 0; height: auto; padding-bottom: env(safe-area-inset-bottom);
    color: var(--secondary-text-color); border-top: var(--line); background: var(--card-background-color); }
  nav a { flex: 1 1 0; min-width: 0; flex-direction: column; gap: 2px; padding: 8px 0; font-size: 11px; border: 0; }
  main { padding: 8px 8px 136px; }
  .bar-undo { bottom: 72px; }
  .stack, .columns { gap: 8px; }
  dialog { padding: 16px; }
}
`;

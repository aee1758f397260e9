// One press, one decision: a click counts only for the button that it was aimed at.
//
// A place is held for a moment after it was clicked, or after a control has left it. Any other
// button that is there meanwhile is disabled. Keys follow the focus, which live() keeps on its row.

export const CONTROLS = "a, button, select, summary";
const GUARDED = "button[data-guarded]";
const AFTER_CLICK_MS = 600;
const AFTER_SHIFT_MS = 1000;
const JITTER_PIXELS = 8;

let root;
let held = [];
let timer;
// Where the mouse rests, the control that it `pressed` there, and another that it has `lost` since.
let aim;

// What a control is for, in a form that outlives a redraw.
export function identity(control) {
  const text = (around, part) => control.closest(around)?.querySelector(part)?.textContent;
  const own = control.matches("select") || (control.getAttribute("href") ?? control.textContent);
  return JSON.stringify([text("section, dialog", "h2"), text("li", ".main"), own]);
}

// `onmissed` gets a button that was clicked after it had slid under a resting mouse.
export function guardPresses(shadowRoot, onmissed) {
  root = shadowRoot;
  root.addEventListener("pointermove", followMouse);
  root.addEventListener("pointerdown", followMouse);
  root.addEventListener("click", (event) => judgeClick(event, onmissed), true);
  root.addEventListener("keydown", ignoreHeldKey, true);
}

// Runs `change`, which may move controls about.
export function rearrange(change) {
  const before = visibleControls();
  change();
  const after = visibleControls();
  for (const { box, id } of before) {
    if (after.some((now) => now.id === id && isNear(now.box, box))) continue;
    held.push({ box, id, until: performance.now() + AFTER_SHIFT_MS });
    if (aim && id !== aim.pressed && overlaps(box, around(aim, 0))) aim.lost ??= id;
  }
  // An empty place misleads nobody.
  if (aim && !after.some(({ box }) => overlaps(box, around(aim, 0)))) aim.lost = undefined;
  disableIntruders();
}

function followMouse({ pointerType, x, y }) {
  if (pointerType !== "mouse") aim = undefined;
  else if (!aim || !isNear(aim, { x, y })) aim = { x, y };
}

function judgeClick(event, onmissed) {
  if (!event.detail) return; // It came from a key.
  const control = event.target.closest(CONTROLS);
  if (!control) return;
  const button = control.closest(GUARDED);
  const isHeld = button?.ariaDisabled === "true";
  const isMissed = button && aim?.lost && aim.lost !== identity(button);
  if (isHeld || isMissed) {
    event.preventDefault();
    event.stopPropagation();
  }
  if (aim) aim = { x: aim.x, y: aim.y, pressed: isHeld || isMissed ? aim.pressed : identity(control) };
  held.push({ box: around(event, JITTER_PIXELS), until: performance.now() + AFTER_CLICK_MS });
  if (isMissed) onmissed(button);
  disableIntruders();
}

function ignoreHeldKey(event) {
  if (event.repeat && ["Enter", " "].includes(event.key) && event.target.matches("button")) event.preventDefault();
}

function disableIntruders() {
  const now = performance.now();
  held = held.filter(({ until }) => until > now);
  for (const button of root.querySelectorAll(GUARDED)) {
    const box = button.getBoundingClientRect();
    const isIntruder = held.some((place) => overlaps(place.box, box) && place.id !== identity(button));
    button.ariaDisabled = isIntruder ? "true" : null;
  }
  clearTimeout(timer);
  if (held.length) timer = setTimeout(disableIntruders, Math.min(...held.map(({ until }) => until)) - now);
}

function visibleControls() {
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  return [...root.querySelectorAll(CONTROLS)]
    .map((control) => ({ control, box: control.getBoundingClientRect() }))
    .filter(({ box }) => overlaps(box, screen))
    .map(({ control, box }) => ({ box, id: identity(control) }));
}

const around = ({ x, y }, reach) => new DOMRect(x - reach, y - reach, 2 * reach, 2 * reach);
const isNear = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) <= JITTER_PIXELS;
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

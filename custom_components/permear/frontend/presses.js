// One press, one decision: a click counts only for the button that it was aimed at.
//
// An update scrolls the page so that the row under the mouse stays there. Where it cannot, a place is
// held for a moment after it was clicked, or after a control has left it. Any other button that is
// there meanwhile is disabled. Keys follow the focus, which stays on its row.

const CONTROLS = "a, button, select, summary";
const GUARDED = "button[data-guarded]";
const AFTER_CLICK_MS = 600;
const AFTER_SHIFT_MS = 1000;
const JITTER_PIXELS = 8;

/** @typedef {{ x: number, y: number }} Point */

/** @type {ShadowRoot} */
let root;
/** @type {{ box: DOMRect, control?: Element, until: number }[]} */
let held = [];
let timer = 0;
/**
 * Where the mouse rests, the control that it `pressed` there, and another that it has `lost` since.
 * @type {Point & { pressed?: Element, lost?: Element } | undefined}
 */
let aim;

/**
 * @param {ShadowRoot} shadowRoot
 * @param {(button: Element) => void} onmissed gets a button that was clicked after it had slid under a resting mouse
 */
export function guardPresses(shadowRoot, onmissed) {
  root = shadowRoot;
  const target = /** @type {HTMLElement} */ (/** @type {unknown} */ (root));
  target.addEventListener("pointermove", followMouse);
  target.addEventListener("pointerdown", followMouse);
  target.addEventListener("click", (event) => judgeClick(event, onmissed), true);
  target.addEventListener("keydown", ignoreHeldKey, true);
}

/** @param {() => void} change may move controls about */
export function rearrange(change) {
  const before = visibleControls();
  keepRowUnderMouse(change);
  const after = visibleControls();
  for (const [control, box] of before) {
    const now = after.get(control);
    if (now && isNear(now, box)) continue;
    held.push({ box, control, until: performance.now() + AFTER_SHIFT_MS });
    if (aim && control !== aim.pressed && overlaps(box, around(aim, 0))) aim.lost ??= control;
  }
  // An empty place misleads nobody.
  const point = aim && around(aim, 0);
  if (aim && point && ![...after.values()].some((box) => overlaps(box, point))) aim.lost = undefined;
  disableIntruders();
}

/** @param {() => void} change */
function keepRowUnderMouse(change) {
  const row = aim && root.elementFromPoint(aim.x, aim.y)?.closest("main li");
  const top = row?.getBoundingClientRect().top ?? 0;
  change();
  if (!row?.isConnected) return;
  const shift = () => row.getBoundingClientRect().top - top;
  if (Math.abs(shift()) < 1) return;
  // A short page has to grow before it can scroll.
  const main = /** @type {HTMLElement} */ (row.closest("main"));
  main.style.minHeight = `${innerHeight - main.getBoundingClientRect().top + shift()}px`;
  scrollBy(0, shift());
}

/** @param {PointerEvent} event */
function followMouse({ pointerType, x, y }) {
  if (pointerType !== "mouse") aim = undefined;
  else if (!aim || !isNear(aim, { x, y })) aim = { x, y };
}

/**
 * @param {MouseEvent} event
 * @param {(button: Element) => void} onmissed
 */
function judgeClick(event, onmissed) {
  if (!event.detail) return; // It came from a key.
  const control = /** @type {Element} */ (event.target).closest(CONTROLS);
  if (!control) return;
  const button = control.closest(GUARDED);
  const isHeld = button?.ariaDisabled === "true";
  const isMissed = button && aim?.lost && aim.lost !== button;
  if (isHeld || isMissed) {
    event.preventDefault();
    event.stopPropagation();
  }
  if (aim) aim = { x: aim.x, y: aim.y, pressed: isHeld || isMissed ? aim.pressed : control };
  held.push({ box: around(event, JITTER_PIXELS), until: performance.now() + AFTER_CLICK_MS });
  if (isMissed) onmissed(button);
  disableIntruders();
}

/** @param {KeyboardEvent} event */
function ignoreHeldKey(event) {
  if (event.repeat && ["Enter", " "].includes(event.key) && event.target instanceof HTMLButtonElement) event.preventDefault();
}

function disableIntruders() {
  const now = performance.now();
  held = held.filter(({ until }) => until > now);
  for (const button of root.querySelectorAll(GUARDED)) {
    const box = button.getBoundingClientRect();
    const isIntruder = held.some((place) => overlaps(place.box, box) && place.control !== button);
    button.ariaDisabled = isIntruder ? "true" : null;
  }
  clearTimeout(timer);
  if (held.length) timer = setTimeout(disableIntruders, Math.min(...held.map(({ until }) => until)) - now);
}

function visibleControls() {
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const boxes = [...root.querySelectorAll(CONTROLS)].map((control) => /** @type {const} */ ([control, control.getBoundingClientRect()]));
  return new Map(boxes.filter(([, box]) => overlaps(box, screen)));
}

/** @type {(point: Point, reach: number) => DOMRect} */
const around = ({ x, y }, reach) => new DOMRect(x - reach, y - reach, 2 * reach, 2 * reach);
/** @type {(a: Point, b: Point) => boolean} */
const isNear = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) <= JITTER_PIXELS;
/** @type {(a: DOMRect, b: DOMRect) => boolean} */
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

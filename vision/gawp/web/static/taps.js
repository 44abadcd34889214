// The second half of a double tap does nothing, whatever has appeared under the finger by then.
// A control that is meant to be hammered, such as a buzzer or a "+", says so with data-repeats.

const DOUBLE_TAP_MS = 400; // Nobody reads a new screen and answers it sooner.
const SPOT_PIXELS = { mouse: 16, finger: 56 }; // how far apart the two halves may land, from side to side
const CONTROLS = "button, a, summary, [role=button]";

const root = document.documentElement;
let spot = null; // {x, y, size} of the last tap, while it is covered
let uncover;
let key = null; // {code, target, at} of the last key to go down, and whether it `pressed` a control

function cover({ clientX: x, clientY: y, pointerType }) {
  const finger = pointerType === "touch" || matchMedia("(pointer: coarse)").matches;
  const size = SPOT_PIXELS[finger ? "finger" : "mouse"];
  spot = { x, y, size };
  for (const [name, pixels] of Object.entries({ left: x - size / 2, top: y - size / 2, size }))
    root.style.setProperty(`--tap-${name}`, `${pixels}px`);
  root.classList.add("just-tapped");
  clearTimeout(uncover);
  uncover = setTimeout(() => {
    spot = null;
    root.classList.remove("just-tapped");
  }, DOUBLE_TAP_MS);
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const onSpot = ({ clientX: x, clientY: y }) =>
  spot && Math.max(Math.abs(x - spot.x), Math.abs(y - spot.y)) <= spot.size / 2;

for (const type of ["pointerdown", "mousedown", "click"])
  addEventListener(type, (event) => event.isTrusted && onSpot(event) && swallow(event), true);

addEventListener(
  "click",
  (event) => {
    if (!event.target.closest?.(CONTROLS) || event.target.closest("[data-repeats]")) return;
    if (event.detail > 0) cover(event);
    else if (key) key.pressed = true;
  },
  true,
);

addEventListener(
  "keydown",
  (event) => {
    const { code, target, repeat } = event;
    const again = key?.pressed && code === key.code && target === key.target;
    if (again && (repeat || performance.now() - key.at < DOUBLE_TAP_MS)) swallow(event);
    else key = { code, target, at: performance.now() };
  },
  true,
);

// Enter after new text, pasted or dictated, is no second half of anything.
addEventListener("input", () => (key = null), true);

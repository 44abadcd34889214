// Gawper the coach, the circle of colours, and cheering.

import { h, svg } from "../core/dom.js";
import { face, INKS, mark } from "../core/faces.js";
import { beep } from "../core/speech.js";
import { memory } from "./app.js";

const MOUTHS = { calm: "M40 92q10 7 20 0", glad: "M35 86h30q-2 19-15 19t-15-19z", sorry: "M42 98q8-7 16 0" };
const TUNES = { tap: [440], right: [659, 880], wrong: [247, 196], won: [523, 659, 784, 1047, 784, 1047] };
const NOTE_SECONDS = 0.11;
const CONFETTI = 28;

addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
  const eyes = document.querySelector(".gawper");
  if (!eyes) return;
  const box = eyes.getBoundingClientRect();
  eyes.style.setProperty("--gaze", `${Math.atan2(y - box.y - box.height / 2, x - box.x - box.width / 2)}rad`);
});

/** A card with eyes, which follow the pointer. */
export function gawper(mood) {
  const eye = (cx) => [svg("circle.eye", { cx, cy: 60, r: 17 }), svg("circle.pupil", { cx, cy: 60, r: 7 })];
  return svg(
    "svg.gawper",
    { viewBox: "0 0 100 140", class: mood, "aria-hidden": true },
    svg("rect.ink-R", { width: 100, height: 140, rx: 14 }),
    svg("rect.ink-B", { x: 9, y: 11, width: 82, height: 118, rx: 9 }),
    svg("rect.ink-Y", { x: 19, y: 24, width: 62, height: 92, rx: 7 }),
    [33, 67].map(eye),
    svg("path.mouth", { d: MOUTHS[mood] }),
  );
}

/** Gawper, saying something. */
export function coach(mood, ...words) {
  return h(".coach", { class: mood }, gawper(mood), h(".bubble", { role: "status" }, words));
}

export function circle() {
  const turned = (step) => `rotate(${120 * step})`;
  const arrow = (step) =>
    svg("g.arrow", { transform: turned(step) }, svg("path", { d: "M38-49A62 62 0 0 1 62-8" }), svg("path", { d: "M51-14L62-2l9-14" }));
  const disc = ([ink, name], step) => {
    const [x, y] = [Math.sin, (angle) => -Math.cos(angle)].map((way) => 62 * way((2 * Math.PI * step) / 3));
    return svg("g", { class: `ink-${ink}` }, svg("circle", { cx: x, cy: y, r: 30 }), svg("text", { x, y }, name));
  };
  const label = "Red beats yellow, yellow beats blue, and blue beats red";
  return svg(
    "svg.circle",
    { viewBox: "-92 -96 184 174", role: "img", "aria-label": label },
    [0, 1, 2].map(arrow),
    Object.entries(INKS).map(disc),
  );
}

/** The engine's verdict, rectangle by rectangle, beside the cards in the order that it speaks of them. */
export function evidence({ cards, reasons }) {
  const line = ({ holds, text }) => h("li", mark(holds), h("span", text));
  return cards.length > 0 && h(".evidence", h(".small-cards", cards.map(face)), h("ul", reasons.map(line)));
}

export function play(tune) {
  if (memory.sound)
    TUNES[tune].forEach((hz, note) => setTimeout(() => beep(hz, NOTE_SECONDS * 1.5), note * NOTE_SECONDS * 1000));
}

/** Little cards burst from an element. */
export function confetti(from) {
  if (!from || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const { x, y, width, height } = from.getBoundingClientRect();
  for (let piece = 0; piece < CONFETTI; piece++) {
    const style = { left: `${x + width / 2}px`, top: `${y + height / 2}px` };
    const scrap = document.body.appendChild(h("i.scrap", { class: `ink-${"RYB"[piece % 3]}`, style }));
    const [across, up] = [(Math.random() - 0.5) * 460, 60 + Math.random() * 180];
    const flight = [
      { translate: "0 0", rotate: "0deg", easing: "ease-out" },
      { translate: `${across * 0.6}px ${-up}px`, opacity: 1, easing: "ease-in", offset: 0.4 },
      { translate: `${across}px 140px`, rotate: `${across * 3}deg`, opacity: 0 },
    ];
    scrap.animate(flight, 900 + Math.random() * 400).onfinish = () => scrap.remove();
  }
}

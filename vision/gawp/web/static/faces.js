// Cards, drawn with a letter on every colour. Their look is in faces.css.

import { svg } from "./dom.js";

export const INKS = { R: "red", Y: "yellow", B: "blue" };
const [WIDTH, HEIGHT, BORDER] = [100, 140, 5];
const STEP = [15, 22]; // from one rectangle to the next: tall enough to hold a letter

export function inWords(colours) {
  return colours ? [...colours].map((ink) => INKS[ink] ?? "blank").join(", ") : "unread";
}

/** `colours` is null for a card that was not read. A sign other than R, Y or B leaves its rectangle blank. */
export function face(colours) {
  const ring = (ink, depth) => {
    const [x, y] = STEP.map((step) => BORDER + depth * step);
    return svg(
      "g",
      { class: `ink-${ink in INKS ? ink : "none"}` },
      svg("rect", { x, y, width: WIDTH - 2 * x, height: HEIGHT - 2 * y, rx: 3 }),
      svg("text", { x: WIDTH / 2, y: depth === 2 ? HEIGHT / 2 : y + STEP[1] / 2 }, ink),
    );
  };
  return svg(
    "svg.face",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${inWords(colours)} card` },
    svg("rect.paper", { width: WIDTH, height: HEIGHT, rx: 7 }),
    colours ? [...colours].map(ring) : svg("text.unknown", { x: WIDTH / 2, y: HEIGHT / 2 }, "?"),
  );
}

/** A tick or a cross, so that colour is never the only sign. */
export function mark(good) {
  const path = svg("path", { d: good ? "M6 12.5l4 4 8-9" : "M7 7l10 10M17 7L7 17" });
  return svg(
    "svg.mark",
    { class: good ? "good" : "bad", viewBox: "0 0 24 24", role: "img", "aria-label": good ? "yes" : "no" },
    path,
  );
}

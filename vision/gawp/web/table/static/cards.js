// Cards and verdicts, drawn with a letter on every colour.

import { h, svg } from "../core/dom.js";
import { app } from "./app.js";
import { button } from "./parts.js";

const INKS = { R: "red", Y: "yellow", B: "blue" };
const RINGS = ["Outer", "Middle", "Inner"];
const [WIDTH, HEIGHT, BORDER] = [100, 140, 5];
const STEP = [15, 22]; // from one rectangle to the next: tall enough to hold a letter

export function inWords(colours) {
  return colours ? [...colours].map((ink) => INKS[ink]).join(", ") : "unread";
}

/** `colours` is null for a card that was not read. */
export function face(colours) {
  const ring = (ink, depth) => {
    const [x, y] = STEP.map((step) => BORDER + depth * step);
    return svg(
      "g",
      { class: `ink-${ink}` },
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

/** The cards side by side, winner first, and what each rectangle says. */
export function explanation({ cards, reasons }, holds = reasons.length > 0 && reasons.every((reason) => reason.holds)) {
  const sign = () => h("span.sign", { "aria-hidden": true }, holds ? "beats" : "and");
  return [
    cards.length > 0 &&
      h(
        ".faces",
        cards.map((colours, index) => [index > 0 && cards.length < 4 && sign(), face(colours)]),
      ),
    reasons.length > 0 && h("ul.reasons", reasons.map(reason)),
  ];
}

function reason({ ring, holds, text }) {
  return h(
    "li",
    { class: holds ? "holds" : "fails" },
    mark(holds),
    h("b", ring),
    " ",
    h("span", text.replace(`${ring}: `, "")),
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

/** The rule, for those who are learning it. */
export function cycle() {
  const chip = (ink) => h("span.chip", { class: `ink-${ink}` }, INKS[ink]);
  return h(
    "ul.cycle",
    ["RY", "YB", "BR"].map(([a, b]) => h("li", chip(a), " beats ", chip(b))),
  );
}

// What has been tapped so far on unread cards, which need all three colours before they are a card.
const drafts = new Map();

/** One tap changes one rectangle. `onpick` gets the whole card. */
export function inkPicker(key, colours, onpick) {
  const inks = colours ? [...colours] : (drafts.get(key) ?? ["", "", ""]);
  const pick = (depth, ink) => () => {
    const picked = inks.with(depth, ink);
    drafts.set(key, picked);
    if (picked.every(Boolean)) {
      drafts.delete(key);
      onpick(picked.join(""));
    }
    app.redraw();
  };
  const choices = (ring, depth) =>
    Object.keys(INKS).map((ink) =>
      button(ink, pick(depth, ink), {
        class: `ink-${ink}`,
        "aria-label": `${ring} ${INKS[ink]}`,
        "aria-pressed": inks[depth] === ink,
      }),
    );
  return h(
    ".ink-picker",
    RINGS.map((ring, depth) => [h("span.label", ring), choices(ring, depth)]),
  );
}

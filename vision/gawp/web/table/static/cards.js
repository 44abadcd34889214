// Cards and verdicts, drawn with a letter on every colour.

import { h } from "../core/dom.js";
import { face, INKS, mark } from "../core/faces.js";
import { app } from "./app.js";
import { button } from "./parts.js";

const RINGS = ["Outer", "Middle", "Inner"];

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

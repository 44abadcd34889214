// Print cards.

import { h } from "../core/dom.js";
import { face } from "../core/faces.js";
import { app, switches } from "./app.js";

const SAMPLES = ["RYB", "YBR", "BRY"];
const american = /-(US|CA|MX)$/.test(navigator.language) && /^America/.test(Intl.DateTimeFormat().resolvedOptions().timeZone);

const chosen = { paper: american ? "letter" : "a4", low_ink: false, backs: false, marks: false };

const deckAddress = () => `deck.pdf?${new URLSearchParams(chosen)}`;

export function printing() {
  const choice = (label, name, options) =>
    switches(label, options, chosen[name], (value) => ((chosen[name] = value), app.redraw()));
  const looks = [chosen.low_ink && "low-ink", !chosen.marks && "unmarked"].filter(Boolean).join(" ");
  return h(
    "section.menu",
    h(".fan", { class: looks, "aria-hidden": true }, SAMPLES.map(face)),
    h("h1", { tabindex: -1 }, "Print your own deck"),
    h("p", "81 cards, a help card for every player, and the rules: 11 sheets."),
    h("a.button.primary.big", { href: deckAddress(), download: "" }, "Download the deck"),
    h(
      "p.muted",
      "Print at 100% on matt card, since gloss dazzles the camera, and cut along the marks.",
      chosen.backs && " Print on both sides, flipped on the long edge.",
    ),
    choice("Paper", "paper", [["a4", "A4"], ["letter", "Letter"]]),
    choice("Colours", "low_ink", [[false, "Bold"], [true, "Low ink"]]),
    choice("Backs", "backs", [[false, "Plain"], [true, "Printed"]]),
    choice("Colour-blind", "marks", [[false, "No letters"], [true, "Letters"]]),
  );
}

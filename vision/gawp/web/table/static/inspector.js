// Tapped cards: one can be corrected, two or three are checked.

import { h } from "../core/dom.js";
import { face, mark } from "../core/faces.js";
import { app, on, send } from "./app.js";
import { explanation, inkPicker } from "./cards.js";

const MOST_CARDS = 3;

export function toggled(keys, key) {
  if (keys.includes(key)) return keys.filter((other) => other !== key);
  return keys.length < MOST_CARDS ? [...keys, key] : [key];
}

export class Selection {
  keys = [];

  has(key) {
    return this.keys.includes(key);
  }

  toggle(key) {
    this.keys = toggled(this.keys, key);
    app.redraw();
  }

  clear() {
    this.keys = [];
    app.redraw();
  }

  /** The chosen cards that are still there. */
  among(cards) {
    this.keys = this.keys.filter((key) => cards.some((card) => card.key === key));
    return this.keys.map((key) => cards.find((card) => card.key === key));
  }
}

// The rule lives on the server alone. These are its answers, by the cards asked about.
const answers = new Map();
let asked;

on("checked", (answer) => {
  answers.set([answer.size, ...answer.asked].join(), answer);
  app.redraw();
});

function check(cards) {
  const question = [app.view.game?.match_size, ...cards].join();
  if (!answers.has(question) && asked !== question && app.link.online) {
    asked = question;
    send("check", { cards });
  }
  return answers.get(question);
}

/** `oncorrect` gets a card and the colours that a person gives it. With no `verdict` the server is asked. */
export function inspector(chosen, oncorrect, verdict) {
  const doubtful = chosen.length === 1 ? chosen[0] : chosen.find((card) => !card.colours);
  if (doubtful) {
    return [
      h("h2", doubtful.colours ? `Card ${doubtful.id ?? ""}` : `I can’t read card ${doubtful.id ?? ""}`),
      h(
        ".correcting",
        face(doubtful.colours),
        inkPicker(doubtful.key, doubtful.colours, (inks) => oncorrect(doubtful, inks)),
      ),
      h(
        "p.aside",
        doubtful.colours ? "Tap a colour to correct it, or more cards to check them." : "Tap its three colours.",
      ),
    ];
  }
  const answer = verdict ?? check(chosen.map((card) => card.colours));
  return answer ? checked(answer) : h("p", "Checking…");
}

/** The server's word on some cards. `valid` is null if they could not all be read. */
export function checked(answer) {
  const sign = answer.valid !== null && mark(answer.valid);
  return [h("h2.headline", { role: "status" }, sign, answer.text), explanation(answer)];
}

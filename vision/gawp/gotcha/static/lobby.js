// Setting up a game on the laptop.

import { h } from "../core/dom.js";
import { phonesSwitch, qrFigure } from "../core/join.js";
import { app, button, choose, form, opener, send } from "./app.js";
import { card } from "./board.js";
import { pawn, pawnChoices } from "./pawns.js";
import { deckName } from "./words.js";

export function lobby(view) {
  return h(
    "main.lobby",
    { key: "lobby" },
    howToPlay(),
    players(view),
    h("section.panel.stack", h("h2", "Phones"), joining()),
  );
}

export function joining() {
  const help = app.link.codes
    ? "Each phone holds a private hand and a buzzer. It must be on the same Wi-Fi."
    : "With phones, everyone has a private hand and a buzzer. Without, hands are shown in turn and number keys buzz.";
  return [h("p", help), phonesSwitch(app.link, (codes) => qrFigure(codes.phone, "Scan to join"))];
}

function howToPlay() {
  return h(
    "section.stack.how",
    h("h2", "Make silly rules. Catch who breaks them."),
    h(".pair", card("top", "Everyone wearing socks"), card("bottom", "must moo before drawing a card")),
    h(
      "ol.stack",
      h("li", "On your turn, draw a card, play a card, and read the new rule aloud."),
      h("li", "See a rule broken? Buzz! You go 2 forward, and they go 1 back."),
      h("li", "First to Champ wins."),
    ),
  );
}

function players(view) {
  const typed = app.choice.name?.trim();
  const missing = view.limits.fewest - view.players.length - Boolean(typed);
  const add = () => typed && send("join", { name: typed }) && choose({ name: "" });
  const deal = () => {
    add(); // A name that was typed but not yet added plays too.
    send("deal");
  };
  const name = h("input", {
    name: "name",
    "aria-label": "Player’s name",
    placeholder: "Name",
    required: true,
    value: app.choice.name ?? "",
    oninput: ({ target }) => choose({ name: target.value }),
    maxlength: view.limits.name,
  });
  return h(
    "section.panel.stack",
    h("h2", "Players"),
    h("p.muted", "Clockwise round the table, from whoever is setting up: they go first."),
    h("ol.roster", view.players.map(rosterLine)),
    view.players.length < view.limits.most && form(".entry", add, name, h("button", "Add")),
    button(".primary.big.last", "Deal", deal, { disabled: missing > 0 }),
    h("p.muted", missing > 0 && `Waiting for ${missing} more. `, `${deckName(view.deck)}.`),
  );
}

function rosterLine({ name, phone }, index) {
  const choosing = app.choice.pawn === name;
  return h(
    "li",
    { key: name },
    button(".quiet", pawn(name), () => choose({ pawn: choosing ? null : name }), {
      "aria-label": `Choose ${name}’s pawn`,
      "aria-expanded": choosing,
    }),
    h("span.named", h("bdi", name)),
    h("small.muted", phone === null ? ["key ", h("b", index + 1)] : "phone"),
    button(".quiet", "↑", () => send("move_up", { name }), {
      "aria-label": `Move ${name} earlier`,
      disabled: index === 0,
    }),
    button(".quiet", "×", () => send("remove", { name }), { "aria-label": `Remove ${name}` }),
    choosing && pawnChoices(name),
  );
}

export function lobbyTools(view) {
  return [
    view.unfinished && button("", "Back to the game", () => send("lobby", { open: false })),
    opener("blanks", "Your own cards"),
    opener("options", "Options"),
  ];
}

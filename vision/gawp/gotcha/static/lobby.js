// Setting up a game on the laptop.

import { h } from "../core/dom.js";
import { qrFigure } from "../core/join.js";
import { button, form, opener, send } from "./app.js";
import { card, named } from "./board.js";

export function lobby(view, codes) {
  return h(
    "main.lobby",
    { key: "lobby" },
    howToPlay(),
    players(view),
    h("section.panel.stack", h("h2", "Phones"), joining(codes)),
  );
}

export function joining(codes) {
  if (codes)
    return [
      qrFigure(codes.phone, "Scan to join"),
      h("p.muted", "Each phone holds a private hand and a buzzer. It must be on the same Wi-Fi."),
    ];
  return [
    h("p", "This game is on one screen: hands are shown in turn, and each player buzzes with a number key."),
    h(
      "p.muted",
      "For a hand and a buzzer on every phone, start it with ",
      h("code", "gawp gotcha --lan"),
      ".",
    ),
  ];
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
  const missing = view.limits.fewest - view.players.length;
  const add = ({ name }, element) => send("join", { name }) && element.reset();
  const name = h("input", {
    name: "name",
    "aria-label": "Player’s name",
    placeholder: "Name",
    required: true,
    maxlength: view.limits.name,
  });
  return h(
    "section.panel.stack",
    h("h2", "Players"),
    h("p.muted", "Clockwise round the table, from whoever is setting up: they go first."),
    h("ol.roster", view.players.map(rosterLine)),
    view.players.length < view.limits.most && form(".entry", add, name, h("button", "Add")),
    button(".primary.big.last", "Deal", () => send("deal"), { disabled: missing > 0 }),
    missing > 0 && h("p.muted", `Waiting for ${missing} more.`),
  );
}

function rosterLine({ name, phone }, index) {
  return h(
    "li",
    { key: name },
    named(name),
    h("small.muted", phone === null ? ["key ", h("b", index + 1)] : "phone"),
    button(".quiet", "↑", () => send("move_up", { name }), {
      "aria-label": `Move ${name} earlier`,
      disabled: index === 0,
    }),
    button(".quiet", "×", () => send("remove", { name }), { "aria-label": `Remove ${name}` }),
  );
}

export function lobbyTools(view) {
  return [
    view.unfinished && button("", "Back to the game", () => send("lobby", { open: false })),
    opener("blanks", "Your own cards"),
    opener("options", "Options"),
  ];
}

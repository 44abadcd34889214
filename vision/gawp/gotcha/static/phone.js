// A player's phone: a private hand and a buzzer.

import { buzzer } from "../core/buzzer.js";
import { h } from "../core/dom.js";
import { app, button, form, opener, send, start } from "./app.js";
import { blanksDialog } from "./blanks.js";
import { footnotes, track } from "./board.js";
import { named, pawnChoices } from "./pawns.js";
import { hand, stage } from "./stage.js";
import { placeName } from "./words.js";

const YOUR_TURN_RUMBLE_MS = [80, 60, 80];

function page(view) {
  if (!view.me) return h("main.stack.welcome", { key: "join" }, h("h1.logo", "Gotcha!"), joining(view));
  return [view.game ? playing(view) : waiting(view), blanksDialog(view)];
}

function joining({ players, game, limits, takeovers: [asked] }) {
  if (asked)
    return [
      h("h2", `Ask the laptop to let you be ${asked.name}`),
      h("p", "It will ask about the phone that shows"),
      h("p.number", asked.number),
      button(".quiet", "Cancel", () => send("cancel_takeover")),
    ];
  // In a game, a seat whose phone has died can be asked for too.
  const free = players.filter(({ phone }) => game || phone === null);
  const seat = ({ name }) => button("", named(name), () => send("join", { name }), { key: name });
  const name = h("input", { name: "name", required: true, maxlength: limits.name });
  return [
    !game &&
      form(
        ".stack",
        (fields) => send("join", fields),
        h("label.stack", "Your name", name),
        h("button.primary.big", "Join"),
      ),
    free.length > 0 && [
      h("p.label", game ? "Who are you?" : "Or are you one of these?"),
      h(".people", free.map(seat)),
    ],
  ];
}

function waiting({ me, players }) {
  return h(
    "main.stack.welcome",
    { key: "wait" },
    h("h1.logo", "Gotcha!"),
    h("h2", `You’re in, ${me}!`),
    h("p.muted", "Your cards will appear here when the laptop deals."),
    h("p.label", "Choose your pawn"),
    pawnChoices(me),
    h(
      "ul.people",
      players.map(({ name }) => h("li", named(name))),
    ),
    opener("blanks", "Write a card of your own"),
  );
}

function playing({ me, game, hand: cards }) {
  const { place } = game.pawns.find(({ name }) => name === me);
  const choosing = game.current === me && game.step === "play";
  const rule = (each) =>
    h("li", { key: each.id, class: each.only === me && "mine" }, each.text, footnotes(each, game));
  return [
    h("header.row.spread", h("h1", named(me)), h("b.label", placeName(place, game.options))),
    h(
      "main.stack",
      { key: "play" },
      track(game),
      stage(game),
      !game.call &&
        !game.champ && [
          !choosing && [h("h2.label", "Your hand"), hand(cards)],
          game.buzzable.length > 0 && [h("h2.label", "Rules"), h("ul.rules", game.buzzable.map(rule))],
          opener("blanks", "Write a card of your own"),
        ],
    ),
    // It keeps its place during a buzz, so that a thumb a moment too late lands on nothing else.
    !game.champ && h("footer", buzzer(app.link, { label: "Gotcha!", disabled: game.buzzable.length === 0 })),
  ];
}

function onMoment({ me, game }) {
  const myTurn = game.current === me && !game.champ;
  if (myTurn || game.call) document.querySelector("main").scrollTo(0, 0);
  if (myTurn && !game.call && game.step === "draw") navigator.vibrate?.(YOUR_TURN_RUMBLE_MS);
}

start(page, onMoment);

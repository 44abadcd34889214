// The laptop's page.

import { buzzKeys } from "../core/buzzer.js";
import { h, toast } from "../core/dom.js";
import { phonesOffer } from "../core/join.js";
import { beep, canSpeak, hush, speak } from "../core/speech.js";
import { app, button, move, opener, redraw, send, start } from "./app.js";
import { blanksDialog } from "./blanks.js";
import { justCovered, mats, pairs, track } from "./board.js";
import { catchesDialog, excusesDialog, optionsDialog, phonesDialog, takeovers } from "./dialogs.js";
import { lobby, lobbyTools } from "./lobby.js";
import { colourOf, named } from "./pawns.js";
import { stage } from "./stage.js";
import { deckName } from "./words.js";

const DEEDS = {
  play: "card",
  read: "reading",
  accuse: "accusation",
  withdraw: "take-back",
  annul: "change of catch",
};

let readsAloud = false;
let readingUndone = false; // People have taken the reading back, so it is theirs to do.

function page(view) {
  const { game } = view;
  return [
    h(
      "header.row.spread",
      h(".row.title", h("h1.logo", "Gotcha!"), game && h("small.muted", deckName(game.deck))),
      h("nav.row", game ? gameTools(view) : lobbyTools(view)),
    ),
    phonesOffer(app.link),
    takeovers(view),
    game ? table(view) : lobby(view),
    blanksDialog(view),
    game ? [excusesDialog(view), catchesDialog(view), phonesDialog(view)] : optionsDialog(view),
  ];
}

function table({ game, players }) {
  const board = h(".board", pairs(game), mats(game), justCovered(game));
  const keys = players.map(({ name }, index) => {
    const props = {
      key: name,
      style: colourOf(name),
      "aria-label": `Buzz for ${name}`,
      "aria-keyshortcuts": index + 1,
    };
    const look = name === game.current && !game.champ ? ".current" : "";
    return button(look, [named(name), h("kbd", index + 1)], () => send("buzz", { player: name }), props);
  });
  return h(
    "main.table",
    { key: "table" },
    track(game),
    stage(game),
    board,
    h("section.keys", { "aria-label": "Buzzers" }, h("span.label", "Buzz"), keys),
  );
}

function gameTools({ history: { last } }) {
  const undo = last ? `Undo ${DEEDS[last.type] ?? last.type}` : "Undo";
  return [
    button(".quiet", undo, () => send("undo", { id: last.id }), { key: "undo", disabled: !last }),
    opener("catches", "Catches"),
    opener("excuses", "Excuse"),
    opener("blanks", "Your own cards"),
    opener("phones", "Phones"),
    button(".quiet", "Laptop reads rules", toggleReading, { "aria-pressed": readsAloud }),
    button(".quiet", "New game", () => send("lobby", { open: true })),
  ];
}

function toggleReading() {
  readsAloud = !readsAloud && canSpeak();
  readingUndone = false;
  if (!canSpeak()) toast("This browser has no voice that works offline.");
  redraw();
  readRule();
}

/** A rule that was cut short, by a buzz or by anything else, has not been read. */
async function readRule() {
  hush();
  const due = () => (readsAloud && !readingUndone && !app.view.game?.call ? app.view.game?.unread : null);
  const rule = due();
  if (rule && (await speak(rule.text)) && due()?.id === rule.id) move("read", app.view.game.current);
}

function onMoment({ game }, earlier) {
  if (game.call && !earlier?.game?.call) beep(140, 0.45, "sawtooth");
  else if (game.ruling?.upheld && earlier?.game?.call) beep(game.champ ? 1047 : 784, game.champ ? 1 : 0.3);
  readingUndone = game.step === "read" && (readingUndone || game.turn < earlier?.game?.turn);
  readRule();
}

start(page, onMoment);
buzzKeys(app.link, () => (app.view?.game ? app.view.players.map(({ name }) => name) : []));

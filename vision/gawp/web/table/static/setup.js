// The set-up: one screen, with nothing to it but names, seats and a game.

import { h } from "../core/dom.js";
import { face, mark } from "../core/faces.js";
import { app, prefer, preferences, send } from "./app.js";
import { cameraChoice } from "./camera.js";
import { DECK_LIMITS } from "./fixes.js";
import { cameraHelp, houseRules, numberField, phones, toggle } from "./options.js";
import { button, playerStyle } from "./parts.js";
import { openSheet } from "./sheet.js";
import { setStage, stage, unseated } from "./stage.js";
import { teachButton } from "./teaching.js";
import { voices } from "./voices.js";

const MOST_PLAYERS = 8;
// Each family of games has a tile, drawn with a match. Its other members are switches.
const TILES = {
  basic: { faces: ["RYY", "YBB"] },
  advanced: { faces: ["RYB", "YBR", "BRY"] },
  sudden_death: {
    faces: ["BRB", "RYR"],
    variant: ["sudden_death_extended", "Extended: play on until one has every card"],
  },
  solitaire_1: { faces: ["YYR"], variant: ["solitaire_1_advanced", "Advanced: look for threes"] },
  solitaire_2: { faces: ["RBB", "BYY"] },
};

export function cameraPanel(view) {
  const { advice } = view.picture;
  const framing = [
    h("p.advice", "Drag the two corners. Only cards in the frame count, so leave room for extra ones."),
    button("Find it for me", () => send("choose", { area: null }) && setStage({ framing: false })),
    button("Done", () => setStage({ framing: false }), { class: "primary" }),
  ];
  const tools = [
    h(
      ".advice",
      { role: "status" },
      mark(advice.good),
      h(
        "div",
        h("b", advice.text),
        [...advice.cures, ...view.notices].map((cure) => h("p", cure)),
      ),
    ),
    cameraChoice(view.picture, () => openSheet(phones)),
    button("Camera help", () => openSheet(cameraHelp), { class: "quiet" }),
    button("Play area", () => setStage({ framing: true }), { class: "quiet" }),
    teachButton(advice.teach ? "primary" : "quiet"),
    view.game && button("Back to the game", () => setStage({ arranging: false, seating: null }), { class: "primary" }),
  ];
  return h(".camera-panel.panel.row", stage.framing ? framing : tools);
}

export function setupPanel(view) {
  const { setup } = view;
  const game = setup.games.find((game) => game.name === setup.game);
  const seatless = !game.alone && setup.players.some((player) => !player.seat);
  const typed = document.querySelector(".setup [name=player]")?.value.trim();
  const short = Boolean(setup.lacking) && !(typed && setup.players.length > 0);
  const lacking = short ? (setup.players.length ? setup.lacking : "Add the players to begin.") : null;
  const note = lacking ?? (seatless && "Seat everyone, or I must ask who took each match.");
  return h(
    ".setup.panel",
    h(
      ".steps",
      step(1, "Who is playing?", players(view, game), setup.players.length < MOST_PLAYERS && nameForm()),
      step(2, "Which game?", tiles(setup), variant(setup, game)),
      h(
        ".row",
        numberField("Cards in the deck, roughly", { value: setup.deck_size, ...DECK_LIMITS }, (value) =>
          send("rule", { name: "deck_size", value }),
        ),
        button("House rules", () => openSheet(houseRules), { class: "quiet" }),
      ),
      !game.alone && step(3, "Who shouted first?", shouting(view)),
    ),
    note && h("p.muted.note", { role: "status" }, note),
    button("Start", () => send("start", { name: typed || null }), {
      key: "start",
      class: "primary start",
      disabled: short,
    }),
  );
}

function step(number, title, ...content) {
  return h(
    "section.step",
    h("h2", h("span.number", { class: `ink-${"RYB"[number - 1]}`, "aria-hidden": true }, number), title),
    content,
  );
}

function players(view, game) {
  const role = game.alone ? "play" : "deal";
  const row = ({ name, seat }) =>
    h(
      "li.player",
      { key: name, style: playerStyle(name), class: unseated(view)?.name === name ? "to-seat" : null },
      button([h("span.token", { class: seat ? null : "hollow" }), h("bdi", name)], () => setStage({ seating: name }), {
        class: "name",
        "aria-label": `Seat ${name}`,
      }),
      button(view.setup.dealer === name ? `${role}s` : `${role}?`, () => send("choose", { dealer: name }), {
        class: "role",
        "aria-label": `${name} ${role}s`,
        "aria-pressed": view.setup.dealer === name,
      }),
      button("×", () => send("remove_player", { name }), { "aria-label": `Remove ${name}` }),
    );
  return view.setup.players.length > 0 && h("ul.players", view.setup.players.map(row));
}

export function nameForm({ autofocus = true } = {}) {
  const add = (form) => {
    const field = form.elements.player;
    if (field.value.trim() && send("add_player", { name: field.value })) field.value = "";
    field.focus();
  };
  const onsubmit = (event) => (event.preventDefault(), add(event.target));
  const field = {
    name: "player",
    maxlength: 24,
    placeholder: "Type a name",
    "aria-label": "Player’s name",
    autocomplete: "off",
    autofocus,
    oninput: app.redraw,
  };
  return h("form.row", { onsubmit }, h("input", field), h("button", "Add"));
}

function family(name) {
  return Object.keys(TILES).find((tile) => tile === name || TILES[tile].variant?.[0] === name);
}

function tiles(setup) {
  const tile = ({ name, title }) =>
    button(
      [h("span.fan", { "aria-hidden": true }, TILES[name].faces.map(face)), title],
      () => send("choose", { game: name }),
      {
        class: "tile",
        "aria-pressed": family(setup.game) === name,
      },
    );
  return h(".tiles", setup.games.filter((game) => TILES[game.name]).map(tile));
}

function variant(setup, game) {
  const plain = family(setup.game);
  const [name, label] = TILES[plain].variant ?? [];
  return [
    h("p.muted", game.blurb),
    name && toggle(label, setup.game === name, (on) => send("choose", { game: on ? name : plain })),
  ];
}

export function shouting({ setup, phones: seats, microphone }) {
  const joined = Object.values(seats).filter(Boolean).length;
  const any = microphone || setup.keys || joined > 0;
  return [
    h(
      ".row",
      button("Microphone", () => prefer({ microphone: !preferences.microphone }), {
        "aria-pressed": preferences.microphone,
      }),
      button("Number keys", () => send("choose", { keys: !setup.keys }), { "aria-pressed": setup.keys }),
      button(joined ? `Phones: ${joined}` : "Phones", () => openSheet(phones), { class: joined ? "in-use" : null }),
      button("Voices", () => openSheet(voices()), { class: "quiet" }),
    ),
    h("p.muted", any ? "A take with no shout is not scored." : "Optional. With none, whoever takes a match scores it."),
  ];
}

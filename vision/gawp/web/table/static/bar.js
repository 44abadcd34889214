// The bar along the top, and the sheets that it opens.

import { openPastGames } from "../archive/past.js";
import { h, toast } from "../core/dom.js";
import { canSpeak } from "../core/speech.js";
import { app, play, prefer, preferences, send } from "./app.js";
import { photoButton, seePhotoButton } from "./dispute.js";
import { fixButtons } from "./fixes.js";
import { describe, history } from "./history.js";
import { button, choice, learnLinks, logo, minutes, now } from "./parts.js";
import { shouting } from "./setup.js";
import { closeSheet, openSheet } from "./sheet.js";
import { SHORTCUTS } from "./shortcuts.js";
import { setStage } from "./stage.js";
import { matchName } from "./verdict.js";

const VOICES = [
  ["verdicts", "Speak the verdicts"],
  ["everything", "Play by sound alone"],
  ["silent", "Silent"],
];

export function bar(view) {
  const { game, setup, demo } = view;
  const badge = demo && h("p.badge", "Demo: a rendered game, refereed live");
  if (!game) {
    const back = setup.unfinished && button(`Back to the ${setup.unfinished} game`, () => send("return_to_game"));
    return [
      logo(),
      badge ||
        h(
          "nav.row.learning",
          learnLinks("quiet"),
          h("a.button.quiet", { href: "learn/#print" }, "Print cards"),
        ),
      h(
        "nav.row",
        back,
        !demo && button("Past games", openPastGames),
        voiceChoice(),
        seePhotoButton(view),
        photoButton("Check a photo"),
      ),
    ];
  }
  const historyButton = button("History", () => openSheet(history()), { shortcut: "L" });
  if (game.past) {
    const when = new Date(game.past.started).toLocaleString([], { dateStyle: "long", timeStyle: "short" });
    return [logo(), h("p.badge", `Past game: ${game.title}, ${when}`), h("nav.row", undoLast(game), historyButton)];
  }
  const seconds = game.clock.seconds + (game.clock.running ? now() - game.time : 0);
  return [
    logo(),
    badge || h("p.game-title", game.title),
    h(
      "p.figure",
      !game.deck_known && "about ",
      h("b", { id: "cards-left" }, game.cards_left),
      game.piles ? " to turn" : " left to deal",
    ),
    h("p.figure", { role: "timer" }, h("b", minutes(seconds))),
    h(
      "nav.row",
      soundIsHeldBack() && button("Sound on", app.redraw, { class: "primary" }),
      pauseButton(game),
      undoLast(game),
      historyButton,
      button("More", () => openSheet(more), { shortcut: "M" }),
    ),
  ];
}

/** Browsers keep a page silent until it has been touched. Any touch will do. */
function soundIsHeldBack() {
  return preferences.voice !== "silent" && navigator.userActivation?.hasBeenActive === false;
}

function pauseButton({ phase }) {
  const paused = phase === "paused";
  return button(paused ? "Resume" : "Pause", () => play(paused ? "resume" : "pause"), {
    shortcut: "P",
    disabled: phase === "over",
  });
}

function undoLast(game) {
  const line = game.undoable;
  const undo = () => send("undo", { id: line.id }) && toast(`Undone: ${describe(line)}. History can bring it back.`);
  return button("Undo", undo, { class: "undo", shortcut: "U", disabled: !line });
}

function voiceChoice() {
  return choice("Sound", VOICES, preferences.voice, (voice) => prefer({ voice }));
}

function more(view) {
  const { game, demo } = view;
  if (!game) return null;
  const then = (action) => () => (action(), closeSheet());
  const move = (label, kind, fields) =>
    button(
      label,
      then(() => play(kind, fields)),
      { disabled: game.phase === "over" },
    );
  const group = (title, ...content) => h("section.stack", h("h3.label", title), content);
  return {
    title: "More",
    body: h(
      ".menu",
      h(
        ".stack",
        group(
          "At the table",
          h(
            ".row",
            move("The deck is empty", "deck_empty"),
            move(`We agree: no ${matchName(game)}`, "no_match", { agreed: true }),
            photoButton("Settle it by photo"),
          ),
        ),
        group("Put it right", h(".row", fixButtons(game))),
        !demo && !game.alone && group("Who shouted first?", shouting(view)),
        group(
          "Sound",
          h(".row", voiceChoice()),
          !canSpeak() && h("p.muted", "This browser has no voice of its own installed, so you will hear chimes only."),
        ),
        group(
          "This game",
          h(
            ".row",
            !demo &&
              button(
                "Camera and seats",
                then(() => setStage({ arranging: true })),
              ),
            !demo && button("Past games", () => (closeSheet(), openPastGames())),
            move("End it now", "finish"),
            button(
              demo ? "Watch again" : "New game",
              then(() => send("leave_game")),
            ),
          ),
        ),
      ),
      group(
        "Keys",
        h(
          "dl.keys",
          SHORTCUTS.map(([key, meaning]) => [h("dt", h("kbd", key)), h("dd", meaning)]),
        ),
      ),
    ),
  };
}

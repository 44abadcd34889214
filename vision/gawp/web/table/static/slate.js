// The slate: the one thing to look at now, and beneath it whatever must stay in view meanwhile.

import { saveMistakeButton } from "../archive/mistake.js";
import { h } from "../core/dom.js";
import { face } from "../core/faces.js";
import { app, on, play, send } from "./app.js";
import { cycle, explanation } from "./cards.js";
import { photoNote } from "./dispute.js";
import { mistakeButton, replaySheet } from "./history.js";
import { checked, inspector } from "./inspector.js";
import { button, counted, now, playerStyle } from "./parts.js";
import { queue } from "./questions.js";
import { openSheet, sheetIsOpen } from "./sheet.js";
import { tapped } from "./stage.js";
import { answers, headline, matchName, verdict, whose } from "./verdict.js";

const REFUSAL_SECONDS = 5; // for which a refused take comes before the lock-out that it starts again
const FRESH_MS = 400; // A tap this soon after a new verdict was aimed at the one before it.
const HINT_STEPS = 4;
const EXAMPLES = { 2: ["RYY", "YBB"], 3: ["RYY", "YBB", "BRR"] };

let changedAt = -Infinity;

on("view", ({ game }, before) => {
  const [call, old] = [game?.calls.at(-1), before?.game?.calls.at(-1)];
  if (!game || !before?.game || call?.id !== old?.id) tapped.keys = []; // A new verdict comes before anything else.
  if (!call || game.number !== before?.game?.number || game.past || call.id <= (old?.id ?? 0)) return;
  changedAt = performance.now();
  setTimeout(app.redraw, FRESH_MS + 1);
  if (call.asks === "contested" && !sheetIsOpen()) openSheet(replaySheet(call.id, { untilAnswered: true }));
});

export function justChanged() {
  return performance.now() - changedAt < FRESH_MS;
}

export function side(view) {
  const { game } = view;
  const [question, ...later] = queue(game);
  // Once the game is over, no verdict is news, and the slate is the queue's.
  const call = (game.phase === "over" && question) || game.calls.at(-1);
  const covering = cover(view, call);
  // A hint must not take away the buttons of the last verdict.
  const noted = covering ? (question ?? (game.hint && call)) : question?.id !== call?.id && question;
  const noteHasKeys = Boolean(noted) && (Boolean(covering) || noted.asks !== "penalty");
  return h(
    ".side",
    { class: noted ? "noted" : null },
    covering || (call ? called(call, game, !noteHasKeys) : welcome(game)),
    noted && note(noted, game, noteHasKeys),
    later.length > 0 && h("p.queue", `Then ${counted(later.length, "more question")}`),
    photoNote(view),
  );
}

/** What comes before the last verdict, if anything does. */
function cover({ game, picture, demo, held_up: held, can_keep_corrections: canKeep }, call) {
  const chosen = tapped.among(picture.cards);
  if (chosen.length) {
    const correct = ({ key }, colours) => send("correct", { key, colours });
    const done = button("Done", () => tapped.clear(), { class: "primary", shortcut: "Escape" });
    const mistake = !demo && chosen.length === 1 && chosen[0].corrected && saveMistakeButton();
    const keep = mistake && canKeep && button("Keep for good", () => send("keep_corrections"), { class: "quiet" });
    return h(".slate", { key: "tapped" }, inspector(chosen, correct), h(".fixes", h(".row", keep, mistake, done)));
  }
  if (held) return heldUp(held);
  if (game.phase === "paused") return paused();
  if (game.lock && !(call?.kind === "locked_out" && now() - call.t < REFUSAL_SECONDS)) return shouted(game);
  return game.hint && !call?.asks ? hinted(game) : null;
}

export function heldUp(held) {
  return h(
    ".slate.held-up",
    { key: `held ${held.cards}` },
    h("p.label", "Shown to the camera: no score changes"),
    checked(held),
    held.cures?.map((cure) => h("p.aside", cure)),
  );
}

function fixes(call, game, keyed) {
  const more = button("Replay", () => openSheet(replaySheet(call.id)), { shortcut: keyed ? "E" : null });
  const mistake = game.undoable?.mistake === call.id && mistakeButton(game.undoable, game);
  return h(".fixes", answers(call, game, { keyed, more: !call.quiet && [more, mistake] }));
}

function called(call, game, keyed) {
  return h(
    ".slate",
    { key: `call ${call.id} ${call.kind}`, class: call.asks ? "asking" : call.kind, "data-t": call.t },
    verdict(call, game),
    fixes(call, game, keyed),
  );
}

/** A question or a verdict, small. */
function note(call, game, keyed) {
  const words = call.asks ? h("p", call.text) : [h("p", headline(call, game)), whose(call, game)];
  return h(
    ".note-card",
    { key: `note ${call.id}`, class: call.asks && `question ${call.asks}` },
    h(".row.gist", call.cards.length > 0 && h("span.thumbs", call.cards.slice(0, 4).map(face)), words),
    fixes(call, game, keyed),
  );
}

function paused() {
  return h(
    ".slate",
    { key: "paused" },
    h("h2.headline", "Paused"),
    h("p", "Nothing counts, and the clock has stopped."),
    button("Carry on", () => play("resume"), { class: "primary start" }),
  );
}

function shouted({ lock, players, reach_seconds: seconds }) {
  return h(
    ".slate.shouted",
    { key: `lock ${lock.until}`, style: { ...playerStyle(players[lock.player].name), "--seconds": seconds } },
    h("p.gawp", "GAWP!"),
    h("h2.headline", h("bdi", players[lock.player].name)),
    h("p", "Everyone else: hands off."),
    h(".fuse"),
  );
}

function hinted(game) {
  const { step, text, pattern, cards } = game.hint;
  // A pattern is drawn in greys: which rectangles are alike, and nothing of their colours.
  const secret = () =>
    pattern ? h("span.pattern", { class: `pattern-${pattern}`, "aria-hidden": true }, h("i", h("i"))) : face(null);
  const card = (_, index) => (index < cards.length ? face(game.table[cards[index]]) : secret());
  return h(
    ".slate.hint",
    { key: `hint ${step}` },
    h("p.label", `Hint ${step} of ${HINT_STEPS}`),
    h("h2.headline", cards.length ? `Here is ${cards.length === 1 ? "one card" : `the ${matchName(game)}`}.` : text),
    h(".faces", Array.from({ length: game.match_size }, card)),
    cycle(),
  );
}

function welcome(game) {
  return h(
    ".slate",
    { key: "welcome" },
    h("h2.headline", `Spot a ${matchName(game)}`),
    explanation({ cards: EXAMPLES[game.match_size], reasons: [] }, true),
    h(
      "p",
      `For example. Every rectangle must beat the same one on the ${game.match_size === 3 ? "next" : "other"} card.`,
    ),
    cycle(),
  );
}

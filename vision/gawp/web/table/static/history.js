// Everything that has been scored or ruled, and the replay of each verdict.

import { saveMistakeButton } from "../archive/mistake.js";
import { replay } from "../archive/replay.js";
import { h } from "../core/dom.js";
import { face } from "../core/faces.js";
import { app, send } from "./app.js";
import { inkPicker } from "./cards.js";
import { fixButtons } from "./fixes.js";
import { button, minutes } from "./parts.js";
import { queue } from "./questions.js";
import { openSheet } from "./sheet.js";
import { amend, answers, headline, undoButton, verdict, whose } from "./verdict.js";

const PAGE_LINES = 50;

/** Returns a function that gives the server's latest answer for a path, and asks again when the game has changed. */
function fetched() {
  let [answer, answered, busy] = [undefined, null, false];
  return (path, game) => {
    const wanted = [path, game.number, game.revision].join();
    if (!busy && answered !== wanted && app.link.online) {
      busy = true;
      fetch(path)
        .then(async (response) => ([answer, answered] = [response.ok ? await response.json() : null, wanted]))
        .then(() => ((busy = false), app.redraw()))
        .catch(() => (busy = false));
    }
    return answer;
  };
}

/** The time into a reviewed game's video, or else the time of day. */
function when({ at, seconds }) {
  if (seconds !== null) return minutes(seconds);
  return at ? new Date(at * 1000).toLocaleTimeString([], { timeStyle: "medium" }) : "";
}

export function describe({ text, about }) {
  if (!about) return text;
  return `${text}: the ${about.kind === "shout" ? "shout" : "take"}${when(about) && ` at ${when(about)}`}`;
}

export function history() {
  const ask = fetched();
  let count = PAGE_LINES;
  return ({ game }) => {
    if (!game) return null;
    const lines = ask(`history/latest/${count}`, game);
    const earlier = () => ((count += PAGE_LINES), app.redraw());
    return {
      title: "History",
      body: [
        h(".row", fixButtons(game, "quiet")),
        lines?.length === 0 && h("p.muted", "Nothing has been taken yet."),
        h(
          "ul.history",
          lines?.map((line) => historyLine(line, game)),
        ),
        lines?.length === count && h(".row", button("Earlier", earlier, { class: "quiet" })),
      ],
    };
  };
}

export function mistakeButton({ mistake }, game) {
  return mistake !== null && !app.view.demo && saveMistakeButton({ game: game.number, move: mistake });
}

function historyLine(line, game) {
  const { call, at } = line;
  return h(
    "li.row",
    { key: line.id, class: line.undone ? "undone" : null },
    h("time.muted", { datetime: at && new Date(at * 1000).toISOString() }, when(line)),
    h("span.thumbs", line.cards.slice(0, 4).map(face)),
    h("b.what", call ? [headline(call, game), line.added && h("small.muted", " added by hand")] : describe(line)),
    call && whose(call, game),
    !call && mistakeButton(line, game),
    call && button("Replay", () => openSheet(replaySheet(line.id))),
    line.undone
      ? button("Bring back", () => send("undo", { id: line.id, undone: false }), { class: "quiet" })
      : line.undoable && undoButton(line.id, "Undo", { class: "quiet" }),
  );
}

/** Returns the sheet for the verdict with this id. With `untilAnswered` it closes once that asks nothing. */
export function replaySheet(id, { untilAnswered = false } = {}) {
  const ask = fetched();
  const { number } = app.view.game;
  let cards = []; // A verdict puts the winner first, but the cards must not swap places under a finger.
  return ({ game }) => {
    if (game?.number !== number) return null;
    if (untilAnswered && !(game.questions.some((call) => call.id === id) && game.calls.at(-1).id === id)) return null;
    const line = ask(`history/${id}`, game);
    const call = line === undefined ? game.calls.find((call) => call.id === id) : line?.call;
    if (!call) return line === undefined ? { title: "Replay", body: [] } : null;
    if (String(cards.toSorted()) !== String(call.cards.toSorted())) cards = corrected(cards, call.cards);
    const correct = (index) => (colours) => amend(call, { cards: cards.with(index, colours) });
    const picker = (colours, index) =>
      h(".correcting", { key: index }, face(colours), inkPicker(`${id} ${index}`, colours, correct(index)));
    const next = game.phase === "over" && queue(game).find((question) => question.id !== id);
    const more = [
      undoButton(id),
      line && mistakeButton(line, game),
      next && button("Next question", () => openSheet(replaySheet(next.id)), { class: call.asks ? null : "primary" }),
    ];
    // Where the question is whose the cards are, their colours would only be in the way.
    const open = !["contested", "player"].includes(call.asks);
    return {
      title: "Replay",
      body: h(
        ".evidence",
        h(
          ".stack",
          replay(number, id),
          call.cards.length > 0 &&
            h(
              "details.misread",
              { open },
              h("summary.label", "Misread? Tap the right colour"),
              h(".row.pickers", cards.map(picker)),
            ),
        ),
        h(
          ".slate",
          { class: call.asks ? "asking" : call.kind },
          verdict(call, game),
          h(".fixes", answers(call, game, { keyed: Boolean(call.asks), more })),
        ),
      ),
    };
  };
}

/** The new cards, with those that have not changed in their old places. */
function corrected(old, fresh) {
  if (old.length !== fresh.length) return fresh;
  const spare = [...fresh];
  const kept = old.map((colours) => (spare.includes(colours) ? spare.splice(spare.indexOf(colours), 1) : null));
  return kept.map((card) => (card ? card[0] : spare.shift()));
}

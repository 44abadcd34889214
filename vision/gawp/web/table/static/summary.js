// The closing summary.

import { openPastGames } from "../archive/past.js";
import { h } from "../core/dom.js";
import { face } from "../core/faces.js";
import { play, send } from "./app.js";
import { fixButtons } from "./fixes.js";
import { button, counted, minutes, playerStyle } from "./parts.js";
import { playersSheet } from "./players.js";
import { openSheet } from "./sheet.js";

const CONFETTI = 14;

export function summary({ game, demo, picture }) {
  const { text, players, winners, no_record: noRecord } = game.summary;
  const ranked = players.filter((player) => player.present || player.score).toSorted((a, b) => b.score - a.score);
  const headings = ["Player", "Cards", "Right", "Wrong", "Fastest", "Usually", "Misses most"];
  const won = winners.length > 0;
  return h(
    ".summary.panel",
    { key: game.number, class: won ? null : "undecided", style: won ? playerStyle(players[winners[0]].name) : {} },
    won &&
      !game.past &&
      h(
        ".confetti",
        { "aria-hidden": true },
        Array.from({ length: CONFETTI }, (_, index) => h("i", { style: { "--n": index } })),
      ),
    h("h2", text),
    won && !game.alone && podium(ranked),
    h(
      ".results",
      h(
        "table",
        h(
          "thead",
          h(
            "tr",
            headings.map((heading) => h("th.label", { scope: "col" }, heading)),
          ),
        ),
        h("tbody", ranked.map(result)),
      ),
      game.beat && h("p", game.covered ? `${counted(game.covered, "pair")} got covered.` : "No pair got covered."),
      bestTimes(game),
      noRecord && h("p.muted", `This is no best time. ${noRecord}`),
      !demo && !game.past && picture.ended && h("p.muted", "The video has ended."),
      game.past?.notes.map((note) => h("p.caution", note)),
    ),
    h(".row.put-right", h("span.label", "Not right?"), fixButtons(game, "quiet")),
    !demo && whyItDoesNotCount(game),
    h(".row", onward(game, demo, picture)),
  );
}

function whyItDoesNotCount(game) {
  const remedy = (why, label, action) => h(".row.remedy", button(label, action, { class: "primary" }), h("p", why));
  return [
    game.unnamed &&
      remedy("Only games between named people count in the standings.", "Name the players", () =>
        openSheet(playersSheet()),
      ),
    !game.summary.finished &&
      remedy("An unfinished game has no winner.", "Count it as finished", () => play("finish")),
  ];
}

function onward(game, demo, picture) {
  const pastGames = button("Past games", openPastGames);
  if (game.past) return [button("Back to the table", () => send("close_game")), pastGames];
  const video = picture.kind === "recording";
  const again = video ? "Watch again" : game.alone ? "Play again" : "Play again: the deal passes";
  return [
    button(again, () => send("start"), { class: "primary start" }),
    demo
      ? h("p", "To play with your own cards, run ", h("code", `${demo.program} play`))
      : [button("Change game or players", () => send("leave_game")), pastGames],
  ];
}

/** Everyone's winnings as a stack of cards. The table says the same in figures. */
function podium(ranked) {
  const stack = ({ name, score }) =>
    h("li", { style: { ...playerStyle(name), "--share": score / (ranked[0].score || 1) } }, h("i"), h("bdi", name));
  return h("ul.podium", { "aria-hidden": true }, ranked.map(stack));
}

function result({ name, present, score, right, wrong, fastest, typical, patterns, misses_most: most }) {
  const seconds = (value) => (value === null ? "–" : `${value.toFixed(1)} s`);
  const pattern = patterns.find((pattern) => pattern.name === most);
  const missed = pattern && [
    face(pattern.example),
    h("span", pattern.name, h("small.muted", ` ${pattern.missed} of ${pattern.missed + pattern.found}`)),
  ];
  return h(
    "tr",
    { style: playerStyle(name) },
    h("th", { scope: "row" }, h("bdi", name), !present && h("small.muted", "left")),
    h("td.points", score),
    [right, wrong, seconds(fastest), seconds(typical)].map((value) => h("td", value)),
    h("td", h(".misses", missed ?? "–")),
  );
}

function bestTimes({ best_times: times, number }) {
  const time = ({ name, seconds, game }) =>
    h(
      "li",
      { key: game, class: game === number ? "this-game" : null },
      h("b", minutes(seconds)),
      " ",
      h("bdi", name),
      game === number && " (this game)",
      button("Remove", () => send("remove_best_time", { game }), {
        class: "quiet",
        "aria-label": `Remove the time ${minutes(seconds)}`,
      }),
    );
  return times.length > 0 && h("section.best-times", h("h3.label", "Best times"), h("ol", times.map(time)));
}

// Past games: the standings, and each game to open or delete.

import { h, toast } from "../core/dom.js";
import { send } from "../static/app.js";
import { ask, button, dialog } from "./asking.js";
import { closePlayer, openPlayer } from "./player.js";
import { openReview } from "./review.js";

const PAGE_OF_GAMES = 30;
const state = { past: null, fault: null, shown: PAGE_OF_GAMES, doomed: null };

const sheet = dialog("past-games", () => ({ title: "Past games", body: body() }));

export function openPastGames() {
  Object.assign(state, { past: null, fault: null, shown: PAGE_OF_GAMES, doomed: null });
  sheet.open();
  load();
}

function set(changes) {
  Object.assign(state, changes);
  sheet.redraw();
}

function load() {
  return ask("games").then((past) => set({ past, doomed: null }), ({ message }) => set({ fault: message }));
}

/** Puts a game on the page, where it is put right as a live one is. */
function openGame(key) {
  if (!send("open_game", { game: key })) return;
  closePlayer();
  sheet.close();
}

function showPlayer(name) {
  const names = () => state.past?.games.flatMap((game) => game.scores.map(([name]) => name)) ?? [];
  const gameList = (games) => h("ul.games", games.slice(0, PAGE_OF_GAMES).map((game) => line(game, openButton)));
  openPlayer(name, { names, gameList, reload: load });
}

const playerLink = (name) => button(h("bdi", name), () => showPlayer(name), { class: "link" });

function body() {
  const { past, fault, shown } = state;
  if (!past) return h("p.muted", fault ?? "Looking…");
  const more = () => set({ shown: shown + PAGE_OF_GAMES });
  return [
    h(".row", button("Review a video", () => openReview(past.review, load, openGame))),
    past.faults.map((text) => h("p.fault", text)),
    past.standings.length > 0 && standings(past.standings),
    past.games.length ? h("ul.games", past.games.slice(0, shown).map((game) => line(game, actions))) : h("p.muted", "No games yet."),
    past.games.length > shown && h(".row", button("Older games", more, { class: "quiet" })),
  ];
}

function standings(rows) {
  const row = ({ player, wins, games, evenings }) =>
    h("tr", h("th", { scope: "row" }, playerLink(player)), [wins, games, evenings].map((count) => h("td", count)));
  const headings = ["Player", "Wins", "Games", "Evenings"].map((text) => h("th.label", { scope: "col" }, text));
  return h("table.standings", h("caption", h("h3", "Standings")), h("thead", h("tr", headings)), h("tbody", rows.map(row)));
}

function line(game, buttons) {
  const { key, started, scores, winners, finished, questions, unnamed } = game;
  const when = new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const score = ([name, cards]) =>
    h(winners.includes(name) ? "b.winner" : "span", unnamed ? h("bdi", name) : playerLink(name), ` ${cards}`);
  const open = questions ? `${questions} open question${questions === 1 ? "" : "s"}` : !finished && "unfinished";
  const facts = [when, game.game, open, unnamed && "players not named"].filter(Boolean).join(" · ");
  return h(
    "li.row",
    { key: `${key} ${started}` },
    h(".what", h("p.muted", facts), h("p.row.tally", scores.map(score))),
    key !== null && buttons(key),
  );
}

const openButton = (key) => button("Open", () => openGame(key), { key: "open" });

function actions(key) {
  if (state.doomed !== key) {
    return [
      openButton(key),
      button("Delete", () => set({ doomed: key }), { key: "delete", class: "quiet" }),
    ];
  }
  const remove = () => ask(`games/${key}`, { method: "DELETE" }).catch(({ message }) => toast(message)).then(load);
  return [
    button("Delete it and its replays", remove, { key: "sure", class: "danger" }),
    button("Keep it", () => set({ doomed: null }), { key: "keep" }),
  ];
}

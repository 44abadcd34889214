// Reviewing a filmed game: choose the video, say who sat where, and wait for its scores.

import { h, toast } from "../core/dom.js";
import { choice } from "../static/parts.js";
import { ask, button, dialog } from "./asking.js";
import { openGame } from "./game.js";

const POLL_MS = 500;
const state = { choices: null, file: null, game: "basic", deck: "", players: [], progress: null, fault: null };
let changed = null;
let sending = null;
let polling = false;

const sheet = dialog("review", () => ({ title: "Review a video", body: state.progress ? waiting() : form() }));

/** `choices` is what the server offers. `onchange()` is called when the past games have changed. */
export function openReview(choices, onchange) {
  changed = onchange;
  Object.assign(state, { choices, fault: null });
  sheet.open();
  if (choices.running && !sending) poll();
}

function set(changes) {
  Object.assign(state, changes);
  sheet.redraw();
}

function form() {
  const { choices, file, game, deck, players, fault } = state;
  const field = (label, control) => h("label.row", h("span.label", label), control);
  const choose = ({ target }) => set({ file: target.files[0] ?? file });
  const chooser = h("input.visually-hidden", { type: "file", accept: "video/*,.mkv,.mts", onchange: choose });
  const add = () => {
    const seat = choices.seats.find((seat) => players.every((player) => player.seat !== seat));
    set({ players: [...players, { name: "", seat }] });
  };
  return [
    h(".row", h("label.button", "Choose a video", chooser), h("bdi", file?.name)),
    field("Game", choice("Game", choices.games, game, (game) => set({ game }))),
    field("Cards in the deck", input(deck, (deck) => set({ deck }), { type: "number", placeholder: "about 81" })),
    h("p.muted", "Name the players, the dealer first, or leave that out and I will call them by their seats."),
    players.map(player),
    fault && h("p.fault", { role: "alert" }, fault),
    h(
      ".row",
      button("Add a player", add, { class: "quiet", disabled: players.length >= choices.seats.length }),
      button("Review it", send, { class: "primary", disabled: !file }),
    ),
  ];
}

function player({ name, seat }, index) {
  const change = (changes) => set({ players: state.players.with(index, { ...state.players[index], ...changes }) });
  const seats = state.choices.seats.map((seat) => [seat, `${seat} of the picture`]);
  return h(
    ".row",
    input(name, (name) => change({ name }), { placeholder: "Name", "aria-label": `Name of player ${index + 1}` }),
    choice(`Seat of player ${index + 1}`, seats, seat, (seat) => change({ seat })),
    button("Remove", () => set({ players: state.players.toSpliced(index, 1) }), { class: "quiet" }),
  );
}

function input(value, ontype, props) {
  return h("input", { value, oninput: ({ target }) => ontype(target.value), ...props });
}

function waiting() {
  const { stage, share } = state.progress;
  const stop = () => {
    sending?.abort();
    ask("review", { method: "DELETE" }).catch(() => {});
  };
  return [
    h("p", { role: "status" }, `${stage}…`),
    h("progress", { key: share === null, "aria-label": stage, ...(share === null ? {} : { value: share }) }),
    h("p.muted", "You can close this meanwhile. The game will be among the past games."),
    h(".row", button("Stop", stop, { key: "stop", class: "quiet" })),
  ];
}

async function send() {
  const { file, game, deck, players } = state;
  const query = new URLSearchParams({ name: file.name, modified: file.lastModified / 1000, game, bytes: file.size });
  if (deck) query.set("deck", deck);
  for (const { name, seat } of players) query.append("player", `${name.trim() || seat}=${seat}`);
  sending = new AbortController();
  set({ progress: { stage: "Fetching the video", share: null }, fault: null });
  try {
    // Asked first without the video, so that a slip in the form is not found after gigabytes.
    await ask(`review/check?${query}`);
    await ask(`review?${query}`, { method: "POST", body: file, signal: sending.signal });
    poll();
  } catch ({ message }) {
    set({ progress: null, fault: sending.signal.aborted ? null : message });
  }
  sending = null;
}

async function poll() {
  if (polling) return;
  polling = true;
  let news;
  while ((news = await ask("review").catch(({ message }) => ({ fault: message }))).progress) {
    set({ progress: news.progress });
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  polling = false;
  set({ progress: null, file: news.game ? null : state.file, fault: news.fault });
  changed();
  if (news.game && sheet.isOpen()) {
    sheet.close();
    openGame(news.game, changed, news.notes);
  } else if (!sheet.isOpen() && (news.game || news.fault)) toast(news.fault ?? "The video is reviewed: see Past games.");
}

// Reviewing a filmed game: choose the video, say who sat where, and wait for its scores.

import { h, toast } from "../core/dom.js";
import { choice } from "../static/parts.js";
import { ask, button, dialog } from "./asking.js";
import { distance, pointOf, seatedFrame } from "./frame.js";

const POLL_MS = 500;
const WORK_IT_OUT = ["", "Work it out"];
const state = { choices: null, file: null, film: null, game: "", deck: "", players: [], progress: null, fault: null };
let changed = null;
let openGame = null;
let sending = null;
let polling = false;

const sheet = dialog("review", () => ({ title: "Review a video", body: state.progress ? waiting() : form() }));

/** `choices` is what the server offers. `onchange()` is called when the past games have changed. */
export function openReview(choices, onchange, onopen) {
  [changed, openGame] = [onchange, onopen];
  Object.assign(state, { choices, fault: null });
  sheet.open();
  if (choices.running && !sending) poll();
}

function set(changes) {
  Object.assign(state, changes);
  sheet.redraw();
}

function setFile(file) {
  URL.revokeObjectURL(state.film?.src);
  set({ file, film: file && { src: URL.createObjectURL(file), seconds: null }, players: [], fault: null });
}

function addPlayer(point) {
  if (state.players.length >= state.choices.seats.length) return;
  set({ players: [...state.players, { name: "", point }] });
  focusName(state.players.length - 1);
}

const focusName = (index) => document.querySelectorAll("#review .name")[index].focus();

/** The seats that can be chosen by name, which go clockwise from the top in equal steps. */
function compass() {
  const { seats } = state.choices;
  return seats.map((name, index) => ({ name, point: pointOf((360 * index) / seats.length) }));
}

const nearestSeat = (point) => compass().toSorted((a, b) => distance(a.point, point) - distance(b.point, point))[0];

/** Of the sides that are free, and then of the corners, the one that is furthest from everybody. */
function emptiestSeat() {
  const room = ({ point }) => Math.min(2, ...state.players.map((player) => distance(player.point, point)));
  const rank = (seat) => room(seat) + (!seat.name.includes(" ") && room(seat) > 0.25 ? 2 : 0);
  return compass().toSorted((a, b) => rank(b) - rank(a))[0];
}

function form() {
  const { choices, file, film, game, deck, players, fault } = state;
  const field = (label, control) => h("label.row", h("span.label", label), control);
  const choose = ({ target }) => {
    if (target.files[0]) setFile(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  };
  const chooser = h("input.visually-hidden", { type: "file", accept: "video/*,.mkv,.mts", onchange: choose });
  const how = film?.seconds ? "Tap where each player sits" : "Add the players";
  return [
    h(".row", h("label.button", "Choose a video", chooser), h("bdi", file?.name)),
    film && preview(film),
    file && h("p.muted", `${how}, the dealer first. Or leave that out, and name them afterwards.`),
    players.map(player),
    field("Game", choice("Game", [WORK_IT_OUT, ...choices.games], game, (game) => set({ game }))),
    field("Cards in the deck", input(deck, (deck) => set({ deck }), { type: "number", placeholder: "about 81" })),
    fault && h("p.fault", { role: "alert" }, fault),
    h(
      ".row",
      button("Add a player", () => addPlayer(emptiestSeat().point), {
        class: "quiet",
        disabled: !file || players.length >= choices.seats.length,
      }),
      button("Review it", send, { class: "primary", disabled: !file }),
    ),
  ];
}

/** The video stays hidden until it has a frame to show, since a browser cannot play every kind that Gawp can. */
function preview({ src, seconds }) {
  const onloadeddata = ({ target }) => {
    if (!target.videoWidth) return;
    const length = Number.isFinite(target.duration) ? target.duration : 1;
    target.currentTime = length / 2;
    set({ film: { src, seconds: length } });
  };
  const video = h("video", { key: src, src, preload: "auto", "aria-label": "A frame of the video", onloadeddata });
  const seek = ({ target }) => (document.querySelector("#review video").currentTime = (seconds * target.value) / 100);
  const labels = state.players.map(({ name, point }) => ({ name: name || "?", point }));
  return h(
    ".stack",
    { key: "preview", hidden: !seconds },
    seatedFrame(video, labels, { onplayer: focusName, onpoint: addPlayer }),
    h("input.seek", { key: src, type: "range", "aria-label": "Moment of the video", oninput: seek }),
  );
}

function player({ name, point }, index) {
  const change = (changes) => set({ players: state.players.with(index, { ...state.players[index], ...changes }) });
  const seats = compass().map((seat) => [seat.name, `${seat.name} of the picture`]);
  const move = (to) => change({ point: compass().find((seat) => seat.name === to).point });
  const props = { class: "name", maxlength: 24, placeholder: "Name", "aria-label": `Name of player ${index + 1}` };
  return h(
    ".row",
    { key: `player ${index}` },
    input(name, (name) => change({ name }), props),
    choice(`Seat of player ${index + 1}`, seats, nearestSeat(point).name, move),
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
  for (const { name, point } of players)
    query.append("player", `${name.trim() || nearestSeat(point).name}=${point.map((at) => at.toFixed(3))}`);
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
  if (news.game) setFile(null);
  set({ progress: null, fault: news.fault, game: news.likely ?? state.game });
  changed();
  const watching = sheet.isOpen();
  if (news.fault && !watching) toast(news.fault);
  if (!news.game) return;
  sheet.close();
  news.refusals.forEach((refusal) => toast(refusal));
  if (news.games.length > 1) toast(`The video has ${news.games.length} games. All are among the past games.`);
  else if (!watching) toast("The video is reviewed: see Past games.");
  if (watching) openGame(news.game);
}

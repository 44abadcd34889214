// What is drawn over the picture: cards, seats and the play area.

import { pointOf } from "../archive/frame.js";
import { h } from "../core/dom.js";
import { app, send } from "./app.js";
import { cameraFault } from "./camera.js";
import { Selection } from "./inspector.js";
import { launcherButton } from "./options.js";
import { outlines } from "./outlines.js";
import { button, nickname, playerStyle } from "./parts.js";
import { present } from "./verdict.js";

// Round the picture's edge, clockwise, in fractions of it.
const CHAIRS = {
  "top left": [0.25, 0],
  top: [0.5, 0],
  "top right": [0.75, 0],
  "right, far": [1, 0.2],
  right: [1, 0.5],
  "right, near": [1, 0.8],
  "bottom right": [0.75, 1],
  bottom: [0.5, 1],
  "bottom left": [0.25, 1],
  "left, near": [0, 0.8],
  left: [0, 0.5],
  "left, far": [0, 0.2],
};
const FIRST_AREA = [0.05, 0.05, 0.9, 0.9];
const SMALLEST_AREA = 0.1; // of the picture, each way
const AREA_STEP = 0.02; // for one press of an arrow key
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const tapped = new Selection();
/** `arranging` shows the set-up's tools during a game. `seating` is the player who is being moved. */
export const stage = { arranging: false, seating: null, framing: false };

export function setStage(change) {
  Object.assign(stage, change);
  app.redraw();
}

/** Each player's name and seat, in the game if there is one. */
function seating({ game, setup }) {
  return game ? present(game).map(({ name, number }) => ({ name, seat: game.seats[number] })) : setup.players;
}

/** Who is to be seated next. A game that began with no seats at all is not interrupted to ask for them. */
export function unseated(view) {
  const { game, setup } = view;
  if (stage.framing || (game ?? setup.games.find((each) => each.name === setup.game)).alone) return undefined;
  const players = seating(view);
  const waiting = players.filter((player) => player.seat === null);
  const asking = !game || stage.arranging || waiting.length < players.length;
  return players.find((player) => player.name === stage.seating) ?? (asking ? waiting[0] : undefined);
}

export function overlay(view) {
  const arranging = !view.game || stage.arranging;
  const trouble = cameraFault ?? view.trouble;
  const next = unseated(view);
  return [
    outlines(view.picture, arranging ? {} : { selection: tapped, hinted: hintedKeys(view) }),
    arranging && playArea(view),
    next && chairs(next, seating(view)),
    (trouble || !view.game) && guidance(view, trouble, next),
    seats(seating(view), arranging),
  ];
}

/** A fault comes before all else in the picture. Until cards are seen, the set-up shows where the camera goes. */
function guidance({ game, picture, demo }, trouble, next) {
  const drawing = !game && !demo && !stage.framing && !picture.cards.length && picture.kind !== "recording";
  if (!trouble && (!drawing || next)) return null;
  return h(
    ".guidance",
    { class: trouble ? "blind" : null },
    trouble && h("p.trouble", trouble),
    drawing && [cameraDrawing(), !next && launcherButton()],
  );
}

export function cameraDrawing() {
  const alt =
    "Where to put the camera: a laptop on a box, a clip-on webcam or a propped phone, looking down at the cards";
  return h("img.camera-drawing", { src: "static/setup.svg", alt });
}

function hintedKeys({ game, picture }) {
  const faces = game.hint?.cards.map((index) => game.table[index]) ?? [];
  return faces.map((colours) => picture.cards.find((card) => card.colours === colours)?.key);
}

function at([x, y]) {
  return { "--x": x, "--y": y };
}

function inPicture(fraction) {
  return Math.min(1, Math.max(0, fraction));
}

function fractionAt({ clientX, clientY }) {
  const box = document.getElementById("picture").getBoundingClientRect();
  return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
}

function chairs({ name }, players) {
  const sit = (seat) => {
    send("seat", { name, seat });
    setStage({ seating: null });
    document.querySelector("[name=player]")?.focus(); // for the next name
  };
  const distance = (seat, point) => Math.hypot(seat[0] - point[0], seat[1] - point[1]);
  const free = Object.entries(CHAIRS).filter(
    ([, seat]) => !players.some((player) => String(player.seat) === String(seat)),
  );
  const nearest = (point) => free.map(([, seat]) => seat).sort((a, b) => distance(a, point) - distance(b, point))[0];
  const chair = ([place, seat]) =>
    button("+", () => sit(seat), {
      key: place,
      class: "seat chair",
      style: at(seat),
      "aria-label": `Seat ${name} at the ${place}`,
    });
  return [
    h(
      ".seating",
      { key: "seating", onclick: (event) => sit(nearest(fractionAt(event))) },
      h("p", { role: "status" }, `Tap where ${name} sits`),
    ),
    free.map(chair),
  ];
}

function seats(players, arranging) {
  const names = players.map((player) => player.name);
  return players
    .filter((player) => player.seat !== null)
    .map(({ name, seat }) => {
      const props = { key: name, class: "seat", style: { ...at(pointOf(seat)), ...playerStyle(name) }, title: name };
      const short = nickname(name, names);
      if (!arranging) return h("span", { ...props, "aria-hidden": true }, short);
      return button(short, () => setStage({ seating: name }), { ...props, "aria-label": `Move ${name}` });
    });
}

let draft = null; // the area while it is being framed: the server’s echo would lag behind the hand

function playArea({ setup }) {
  if (!stage.framing) draft = null;
  const area = draft ?? setup.area ?? (stage.framing && FIRST_AREA);
  if (!area) return null;
  const [x, y, width, height] = area;
  const box = h(".area", { key: "area", style: { ...at([x, y]), "--width": width, "--height": height } });
  const corners = [
    [x, y],
    [x + width, y + height],
  ];
  return [
    box,
    stage.framing &&
      ["Top left", "Bottom right"].map((name, index) => handle(name, corners[index], corners[1 - index])),
  ];
}

function between(one, other) {
  const start = [0, 1].map((axis) => Math.min(one[axis], other[axis], 1 - SMALLEST_AREA));
  return [...start, ...[0, 1].map((axis) => Math.max(Math.abs(one[axis] - other[axis]), SMALLEST_AREA))];
}

let anchor = null; // the corner that stays put during a drag

function handle(name, corner, opposite) {
  const move = (to, fixed) => {
    draft = between(to.map(inPicture), fixed);
    app.redraw();
  };
  const finish = () => {
    anchor = null;
    if (draft) send("choose", { area: draft });
  };
  return h("button.handle", {
    key: name,
    style: at(corner),
    "aria-label": `${name} corner of the play area: drag it, or use the arrow keys`,
    onpointerdown(event) {
      event.target.setPointerCapture(event.pointerId);
      anchor = opposite;
    },
    onpointermove: (event) => anchor && move(fractionAt(event), anchor),
    onlostpointercapture: finish,
    onkeydown(event) {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      move(
        [0, 1].map((axis) => corner[axis] + step[axis] * AREA_STEP),
        opposite,
      );
    },
    onkeyup: (event) => event.key in ARROWS && finish(),
  });
}

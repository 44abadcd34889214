// A frame of a video, with a label where each player sits.

import { h } from "../core/dom.js";

/** Returns a seat as a point in fractions of the picture. One that is given in degrees lies on the edge. */
export function pointOf(seat) {
  if (Array.isArray(seat)) return seat;
  const radians = (seat * Math.PI) / 180;
  const towards = [Math.sin(radians), -Math.cos(radians)];
  const longest = Math.max(...towards.map(Math.abs));
  return towards.map((step) => 0.5 + step / longest / 2);
}

export function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/**
 * Returns the picture, labelled with `players`, each of whom is {name, point}.
 * A tap on a label calls `onplayer(index)`, and a tap anywhere else calls `onpoint(point)`.
 */
export function seatedFrame(picture, players, { onplayer, onpoint }) {
  const tap = ({ clientX, clientY, currentTarget }) => {
    const box = currentTarget.getBoundingClientRect();
    const point = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    onpoint(point.map((fraction) => Math.min(1, Math.max(0, fraction))));
  };
  const label = ({ name, point: [x, y] }, index) => {
    const onclick = (event) => {
      event.stopPropagation();
      onplayer(index);
    };
    const style = { "--x": x, "--y": y, "--player": `var(--player-${index})` };
    return h("button.sitter", { type: "button", "aria-label": `Name ${name}`, style, onclick }, h("bdi", name));
  };
  return h(".seated-frame", { onclick: tap }, picture, players.map(label));
}

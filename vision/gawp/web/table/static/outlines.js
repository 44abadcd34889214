// The cards found in a picture, outlined and ready to be tapped.

import { svg } from "../core/dom.js";
import { inWords } from "../core/faces.js";

const TAG_SHARE = 0.21; // height of a tag's letters, as a share of the card's size
const MAX_TAG_SHARE = 0.03; // and at most this share of the picture's width, for close-ups

/** `picture` has width, height and cards. `hinted` holds the keys of cards to point at. */
export function outlines({ width, height, cards }, { selection, hinted = [] } = {}) {
  const outline = (card) => {
    const chosen = selection?.has(card.key) ?? false;
    const toggle = () => selection.toggle(card.key);
    const classes = [card.covered && "covered", !card.colours && "unread", hinted.includes(card.key) && "hinted"];
    const tappable = selection && {
      role: "button",
      tabindex: 0,
      "aria-pressed": chosen,
      "aria-label": `Card ${card.id ?? ""}: ${inWords(card.colours)}`,
      onclick: toggle,
      onkeydown: (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), toggle()),
    };
    return svg(
      "g.outline",
      { key: card.key, class: classes.filter(Boolean).join(" "), ...tappable },
      svg("polygon", { points: card.corners.join(" ") }),
      tag(card, width),
    );
  };
  return svg("svg.outlines", { viewBox: `0 0 ${width || 1} ${height || 1}` }, cards.map(outline));
}

/** The card's number and letters, on its lower edge so that its colours stay in sight. */
function tag({ id, colours, corners }, pictureWidth) {
  const side = (index) => Math.hypot(...corners[index].map((value, axis) => value - corners[index + 1][axis]));
  const size = Math.min(Math.sqrt(side(0) * side(1)) * TAG_SHARE, pictureWidth * MAX_TAG_SHARE);
  const x = corners.reduce((sum, corner) => sum + corner[0], 0) / corners.length;
  const y = Math.max(...corners.map((corner) => corner[1])) - size * 0.4;
  return svg(
    "g.tag",
    { transform: `translate(${x} ${y}) scale(${size / 10})` },
    svg("rect", { x: -19, y: -6.5, width: 38, height: 13, rx: 4 }),
    svg("text", svg("tspan.number", id ? `${id} ` : ""), colours ?? "?"),
  );
}

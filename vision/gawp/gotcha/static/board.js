// The board: the track, the two pairs and the mats.

import { h } from "../core/dom.js";
import { colourOf, named, pawn } from "./pawns.js";
import { listed, placeName } from "./words.js";

export function track({ pawns, options }) {
  const count = options.wrong_way + options.champ + 1;
  const places = Array.from({ length: count }, (_, index) => index - options.wrong_way);
  const runners = pawns.map(({ name, place }) => {
    const crowd = pawns.filter((other) => other.place === place).map((other) => other.name);
    const style = { "--at": place + options.wrong_way, ...standing(crowd.indexOf(name), crowd.length) };
    const words = h("span.visually-hidden", `${name}: ${placeName(place, options)}`);
    return h("li.runner", { key: name, style }, pawn(name), words);
  });
  return h(
    "section.track",
    { "aria-label": "Track", style: { "--spaces": count } },
    h("ul.runners", runners),
    h(
      ".spaces",
      { "aria-hidden": true },
      places.map((place) => space(place, options)),
    ),
  );
}

/** Pawns that share a space stand on each other's shoulders: two at full size, more in two small columns. */
function standing(rank, crowd) {
  if (crowd <= 2) return { "--row": rank, "--rows": crowd, "--side": 0, "--scale": 1 };
  const alone = rank === crowd - 1 && crowd % 2 === 1;
  return {
    "--row": rank >> 1,
    "--rows": Math.ceil(crowd / 2),
    "--side": alone ? 0 : (rank % 2) - 0.5,
    "--scale": 0.68,
  };
}

function space(place, options) {
  const landmark = [-options.wrong_way, 0, options.champ].indexOf(place);
  if (landmark >= 0)
    return h(
      `.space.landmark.${["wrong-way", "start", "champ"][landmark]}`,
      h("span", placeName(place, options)),
    );
  return h(".space", { class: place < 0 && "behind" }, h("span", place < 0 ? `−${-place}` : place));
}

/** Keyed by its text, so that a new card is seen to land. */
export function card(kind, text, ...extras) {
  const face = h(".face", h("p", text), extras);
  return h(`.card.${kind}`, { key: text, style: { "--fit": face.textContent.length ** -0.5 } }, face);
}

const vacancy = (text) => h(".card.vacant", h("p", text));

export function footnotes(rule, game) {
  const notes = [
    rule.id === game.unread?.id && "Not active until read aloud",
    rule.id === game.just_covered?.id && "Just covered: can be buzzed until the next card",
    rule.excused.length > 0 && `Excused: ${listed(rule.excused)}`,
  ];
  return notes.filter(Boolean).map((note) => h("small.note", note));
}

export function pairs(game) {
  const pair = ({ top, rule }, index) =>
    h(
      "article.pair",
      { "aria-label": `Pair ${index + 1}`, class: rule && rule.id === game.unread?.id && "unread" },
      card("top", top),
      rule ? card("bottom", rule.what, footnotes(rule, game)) : vacancy("No Bottom card yet"),
    );
  return h("section.pairs", { "aria-label": "Rules for everyone" }, game.pairs.map(pair));
}

export function mats(game) {
  const mat = (rule) =>
    h(
      "article.mat",
      { class: rule.id === game.unread?.id && "unread", style: colourOf(rule.who) },
      h("h3", named(rule.who)),
      card("individual", rule.what, footnotes(rule, game)),
    );
  const unused = Array.from({ length: game.mat_limit - game.mats.length }, () => vacancy("Unused mat"));
  return h("section.mats", { "aria-label": "Mats" }, game.mats.map(mat), unused);
}

export function justCovered({ just_covered: rule }) {
  return h("p.covered", rule && [h("span.label", "Just covered, one turn left to buzz "), rule.text]);
}

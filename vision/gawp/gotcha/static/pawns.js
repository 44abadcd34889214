// Players' pawns: how they look, and choosing one.

import { h } from "../core/dom.js";
import { app, button, send } from "./app.js";

const COLOUR_NAMES = ["Orange", "Turquoise", "Purple", "Green", "Pink", "Sky blue", "Sand", "Silver"];

const painted = (colour) => ({ "--player": `var(--player-${colour})` });
export const colourOf = (name) => painted(app.view.players.find((player) => player.name === name)?.colour);

/** No two are alike: an initial, then a letter that others with that initial lack, or else the player's key. */
function initials(name) {
  const names = app.view.players.map((player) => player.name);
  const spelt = (each) => [...each.toUpperCase()];
  const [own, ...others] = [name, ...names.filter((other) => other !== name)].map(spelt);
  const namesakes = others.filter((other) => other[0] === own[0]);
  if (namesakes.length === 0) return own[0];
  const letter = own.slice(1).find((each) => /\p{L}/u.test(each) && !namesakes.some((other) => other.includes(each, 1)));
  return own[0] + (letter?.toLowerCase() ?? names.indexOf(name) + 1);
}

export const pawn = (name) => h("span.pawn", { style: colourOf(name), "aria-hidden": true }, initials(name));
export const named = (name) => h("span.named", pawn(name), h("bdi", name));

/** The laptop can swap two players' colours. A phone chooses among the free ones. */
export function pawnChoices(name) {
  const choice = (label, colour) => {
    const owner = app.view.players.find((player) => player.colour === colour)?.name;
    const look = h("span.pawn", { style: painted(colour) }, owner && initials(owner));
    return button(".quiet", look, () => send("pawn", { name, colour }), {
      key: colour,
      "aria-label": label,
      "aria-pressed": owner === name,
      disabled: !app.view.is_host && owner !== undefined && owner !== name,
    });
  };
  return h(".pawn-choices", { role: "group", "aria-label": `${name}’s pawn` }, COLOUR_NAMES.map(choice));
}

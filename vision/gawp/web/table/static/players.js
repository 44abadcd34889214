// The Players sheet: who is in the game, what they are called, and where they sit.

import { address } from "../archive/asking.js";
import { distance, pointOf, seatedFrame } from "../archive/frame.js";
import { h } from "../core/dom.js";
import { app, send } from "./app.js";
import { button } from "./parts.js";
import { nameForm } from "./setup.js";
import { closeSheet } from "./sheet.js";
import { setStage } from "./stage.js";
import { present } from "./verdict.js";

/** Returns the sheet. A past game's has a frame of that game, for as long as any of its replays is kept. */
export function playersSheet() {
  let hasPicture = true;
  const onerror = () => {
    hasPicture = false;
    app.redraw();
  };
  return ({ game }) =>
    game && {
      title: "Players",
      body: [
        game.past && hasPicture && frame(game, onerror),
        h("ul.stack", present(game).map(playerRow(game))),
        !game.alone && nameForm({ autofocus: !game.past }),
        !game.alone && h("p.prose.muted", advice(game)),
        game.past?.other_games > 0 &&
          button("Use these names for the video’s other games", () => send("name_other_games"), {
            disabled: game.unnamed,
          }),
      ],
    };
}

function advice({ past, piles }) {
  if (!past) return "Whoever leaves keeps their cards. If cards change hands, count them afterwards.";
  const merging = piles ? "" : "If I took one person for two, give both the same name. ";
  return `${merging}If I took two for one, review the video again, and tap everybody’s seat first.`;
}

function frame(game, onerror) {
  const seated = present(game)
    .filter(({ number }) => game.seats[number] !== null)
    .map((player) => ({ ...player, point: pointOf(game.seats[player.number]) }));
  const edit = (player) => player && document.getElementById(`name-${player.number}`).select();
  const nearest = (point) => seated.toSorted((a, b) => distance(a.point, point) - distance(b.point, point))[0];
  const picture = h("img", { src: address(`games/${game.number}/picture`), alt: "A frame of the game", onerror });
  return seatedFrame(picture, seated, {
    onplayer: (index) => edit(seated[index]),
    onpoint: (point) => edit(nearest(point)),
  });
}

function playerRow(game) {
  return ({ name, number }) => {
    // The field shows what the game holds, so a name that is refused does not seem to have been taken.
    const rename = ({ target }) => {
      const wanted = target.value.trim();
      target.value = name;
      // A name is typed over several seconds, and is wanted whatever was taken meanwhile.
      if (wanted && wanted !== name) send("rename_player", { game: game.number, player: number, name: wanted });
    };
    const seat = () => {
      closeSheet();
      setStage({ seating: name });
    };
    const field = { id: `name-${number}`, value: name, maxlength: 24, autocomplete: "off", onchange: rename };
    return h(
      "li.row.voice",
      { key: number },
      h("input", { ...field, "aria-label": `Rename ${name}` }),
      !game.alone && [
        !game.past && button(game.seats[number] === null ? "Seat" : "Move", seat, { "aria-label": `Seat ${name}` }),
        button("Remove", () => send("remove_player", { name }), { class: "quiet", "aria-label": `Remove ${name}` }),
      ],
    );
  };
}

// Enrolling voices, so that a shout is known by its word and by whose it is.

import { h } from "../core/dom.js";
import { mark } from "../core/faces.js";
import { app, prefer, send } from "./app.js";
import { record } from "./microphone.js";
import { button } from "./parts.js";

const SAMPLE_SECONDS = 2.5;
// The other words are what a GAWP must be told from.
const PROMPTS = ["GAWP", "GAWP", "GAWP", "GAWP", "Go on", "Stop", "Oh no", "Mine"];

/** Returns the sheet. The microphone is switched on for it. */
export function voices() {
  const lesson = { player: null, done: 0, recording: false, warnings: [] };
  prefer({ microphone: true });

  function update(change) {
    Object.assign(lesson, change);
    app.redraw();
  }

  // Goes on from word to word by itself, and stops at a poor sample or when the sheet is closed.
  async function listen(insist) {
    update({ recording: true, warnings: [] });
    while (lesson.done < PROMPTS.length && !lesson.warnings.length && document.querySelector(".prompt")) {
      const word = PROMPTS[lesson.done] === "GAWP" ? "gawp" : "other";
      const warnings = await record(SAMPLE_SECONDS, { player: lesson.player, word, insist })
        .then((sample) => app.link.upload("voice", sample))
        .then(
          (answer) => answer.warnings,
          (error) => [error.message],
        );
      update({ warnings, done: lesson.done + !warnings.length });
    }
    update({ recording: false, player: lesson.done < PROMPTS.length ? lesson.player : null });
  }

  function teaching() {
    return [
      h("p", h("bdi", lesson.player), ": from your seat, shout each word once, as loudly as in a game."),
      h(
        "p.prompt",
        {
          key: lesson.done,
          class: lesson.recording ? "recording" : null,
          role: "status",
          style: { "--seconds": SAMPLE_SECONDS },
        },
        `${PROMPTS[lesson.done] ?? "Thanks"}!`,
      ),
      h("p.muted", `Word ${Math.min(lesson.done + 1, PROMPTS.length)} of ${PROMPTS.length}`),
      h(
        "div",
        { role: "alert" },
        lesson.warnings.map((warning) => h("p.prose", warning)),
      ),
      h(
        ".row",
        button(lesson.warnings.length ? "Try again" : "Ready", () => listen(false), {
          class: "primary",
          disabled: lesson.recording,
        }),
        lesson.warnings.length > 0 && button("Go on without warnings", () => listen(true), { class: "quiet" }),
      ),
    ];
  }

  function roll({ setup, voices: known }) {
    const row = ({ name }) =>
      h(
        "li.row.voice",
        h("bdi", name),
        known.includes(name) && [
          mark(true),
          button("Forget", () => send("forget_voice", { name }), { class: "quiet", "aria-label": `Forget ${name}` }),
        ],
        button("Teach me", () => update({ player: name, done: 0, warnings: [] }), { "aria-label": `Teach me ${name}` }),
      );
    return [
      h("p.prose", "Optional: twenty seconds each, and I can tell who shouted. The recordings stay on this computer."),
      setup.players.length ? h("ul.stack", setup.players.map(row)) : h("p.muted", "Add the players first."),
    ];
  }

  return (view) => ({ title: "Voices", body: lesson.player ? teaching() : roll(view) });
}

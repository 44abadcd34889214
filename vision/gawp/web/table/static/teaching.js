// The sheet on which people teach Gawp their deck.

import { h } from "../core/dom.js";
import { CardEditor } from "../core/editor.js";
import { app, send } from "./app.js";
import { button } from "./parts.js";
import { closeSheet, openSheet } from "./sheet.js";

let spread = null; // {key, editor}; it outlasts the sheet, so that a stray tap outside loses no answer
let learnt = null;
let status = "";
let busy = false;

document.getElementById("sheet").addEventListener("keydown", (event) => {
  if (document.querySelector("#sheet .editor")) spread.editor.press(event);
});

export function teachButton(look) {
  const open = () => {
    [learnt, status] = [null, ""];
    openSheet(sheet);
  };
  return button("Teach the deck", open, { class: look });
}

async function ask(doing, request) {
  [busy, status] = [true, doing];
  app.redraw();
  status = await request().then(
    () => "",
    (error) => error.message,
  );
  busy = false;
  app.redraw();
}

const look = () =>
  ask("Looking…", async () => {
    const seen = await app.link.upload("spread", "");
    spread = { key: seen.spread, editor: new CardEditor(seen, app.redraw) };
  });

const learn = () =>
  ask("Learning…", async () => {
    const answers = { spread: spread.key, cards: spread.editor.labels() };
    ({ learnt } = await app.link.upload("answers", JSON.stringify(answers)));
    spread = null;
  });

function sheet({ setup }) {
  const said = h("p.aside", { role: "status" }, status);
  const forget =
    setup.profile && button("Forget what I was taught", () => send("forget_calibration"), { class: "quiet" });
  if (spread) {
    const buttons = [
      button("These are all right", learn, { class: "primary", disabled: busy }),
      button("Take the picture again", look, { class: "quiet", disabled: busy }),
    ];
    return { title: "Tap any card that I have wrong", body: [h(".row", buttons, said), spread.editor.view()] };
  }
  if (learnt) {
    const details = h(
      "details.prose.muted",
      h("summary", "What I learnt"),
      learnt.map((line) => h("p", line)),
    );
    return {
      title: "I know this deck now",
      body: [details, h(".row", button("Done", closeSheet, { class: "primary" }))],
    };
  }
  return {
    title: "Teach the deck",
    body: [
      h("p.prose", "Lay out a dozen of your cards face up, as mixed as you can, and take your hands away."),
      said,
      h(".row", button("Look at them", look, { class: "primary", disabled: busy }), forget),
    ],
  };
}

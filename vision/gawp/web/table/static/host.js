// The laptop's page.

import { h, render } from "../core/dom.js";
import { phonesOffer } from "../core/join.js";
import { stayAwake } from "../core/wake.js";
import { setAudible } from "./announcer.js";
import { app, on, preferences, send, start } from "./app.js";
import { bar } from "./bar.js";
import { keepCamera, startCamera } from "./camera.js";
import { acceptDroppedPhotos } from "./dispute.js";
import { keepMicrophone } from "./microphone.js";
import { button } from "./parts.js";
import { dealerLine, scores } from "./play.js";
import { cameraPanel, setupPanel } from "./setup.js";
import { drawSheet } from "./sheet.js";
import { bindKeys } from "./shortcuts.js";
import { heldUp, justChanged, side } from "./slate.js";
import { overlay, stage, tapped } from "./stage.js";
import { summary } from "./summary.js";

const CLOCK_MS = 500; // between redraws, for the clock and for things that fade

// Two tabs would both film, listen and speak, so the newest does it alone.
const tabs = new BroadcastChannel("gawp table");
let inCharge = true;
tabs.onmessage = () => takeCharge(false);

function takeCharge(taken) {
  inCharge = taken;
  if (taken) tabs.postMessage("mine");
  setAudible(taken);
  app.redraw();
}

function standingBy() {
  const here = button("Use this tab", () => takeCharge(true), { class: "primary" });
  return !inCharge && h("p.trouble.standby", "Gawp is open in another tab. ", here);
}

/** Hands over the cards change the view many times a second, and nothing else on the page with it. */
function onlyHandsMoved(view, before) {
  const rest = (each) => JSON.stringify({ ...each, picture: each.picture.kind });
  return before && view.game && !stage.arranging && !tapped.keys.length && rest(view) === rest(before);
}

function draw(view, before) {
  render(
    document.getElementById("overlay"),
    overlay(view),
    !view.game && view.held_up && heldUp(view.held_up),
    standingBy(),
  );
  if (onlyHandsMoved(view, before)) return;
  const { game } = view;
  const over = game?.phase === "over" && !stage.arranging && !stage.seating;
  document.body.classList.toggle("just-changed", justChanged());
  document.body.dataset.screen = over ? "summary" : game ? "play" : "setup";
  keepCamera(inCharge && view.picture.kind === "browser");
  keepMicrophone(inCharge && preferences.microphone && !view.demo);
  const regions = {
    bar: bar(view),
    offer: phonesOffer(app.link),
    under: over
      ? summary(view)
      : game && !stage.arranging && game.phase !== "over"
        ? dealerLine(view)
        : cameraPanel(view),
    side: game ? side(view) : !view.demo && setupPanel(view),
    scores: game && !over && scores(view),
  };
  for (const [id, content] of Object.entries(regions)) render(document.getElementById(id), content);
  drawSheet(view);
}

on("view", (view, before) => {
  if (view.demo && !view.game) send("start");
  if (view.game?.number !== before?.game?.number)
    Object.assign(stage, { arranging: false, seating: null, framing: false });
});

start(draw);
takeCharge(true);
startCamera();
bindKeys();
acceptDroppedPhotos();
stayAwake();
setInterval(app.redraw, CLOCK_MS);

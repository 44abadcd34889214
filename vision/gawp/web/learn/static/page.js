// The page of three screens that need no cards and no camera. The address says which is on show.

import { h, render } from "../core/dom.js";
import { hush } from "../core/speech.js";
import "../core/taps.js";
import { app, button, memory, remember } from "./app.js";
import { lesson } from "./lesson.js";
import { practice, watchRound } from "./practice.js";
import { printing } from "./printing.js";

const SCREENS = {
  "#rules": ["How to play", lesson],
  "#practise": ["Practise", practice],
  "#print": ["Print cards", printing],
};

app.redraw = () => {
  watchRound();
  const here = location.hash in SCREENS ? location.hash : "#rules";
  const tab = ([hash, [title]]) => h("a.button", { href: hash, "aria-current": hash === here ? "page" : null }, title);
  const focused = document.activeElement;
  render(
    document.getElementById("page"),
    h(
      "header",
      h("a.button.quiet.back", { href: "../" }, "Back to the game"),
      h("nav", Object.entries(SCREENS).map(tab)),
      button(".quiet.sound", memory.sound ? "Sound on" : "Sound off", () => remember({ sound: !memory.sound }), { key: "sound" }),
    ),
    h("main", { key: here, tabindex: -1 }, SCREENS[here][1]()),
  );
  if (!focused.isConnected) document.querySelector("main").focus({ preventScroll: true });
};

addEventListener("hashchange", () => (hush(), app.redraw()));
document.addEventListener("visibilitychange", app.redraw);
window.speechSynthesis?.addEventListener?.("voiceschanged", app.redraw);
app.redraw();

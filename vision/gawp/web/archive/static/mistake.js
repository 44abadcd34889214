// "Save this mistake": the pictures and the right answer, kept on this machine as a fixture.

import { h, toast } from "../core/dom.js";
import { address, ask, button, dialog } from "./asking.js";

let saved = null;

const sheet = dialog("mistake", () => {
  const src = address(saved.picture);
  const picture = saved.film
    ? h("video", { key: saved.zip, src, controls: true, "aria-label": "The saved clip" })
    : h("img", { src, alt: "The saved picture" });
  return {
    title: "Mistake saved",
    body: [
      h("p", "It is on this computer, and nothing has been sent anywhere. ", h("code", saved.command), " scores it."),
      h("h3", "Before you share it"),
      h("p", saved.contents),
      picture,
      h(".row", h("a.button", { href: address(saved.zip), download: true }, "Download a zip for a bug report")),
    ],
  };
});

/** `what` is {game, move} for a call that people have put right, or {} for the card last corrected on the table. */
export function saveMistakeButton(what = {}, props = {}) {
  const save = async () => {
    try {
      saved = await ask("mistakes", { method: "POST", body: JSON.stringify(what) });
      sheet.open();
    } catch ({ message }) {
      toast(message);
    }
  };
  return button("Save this mistake", save, { key: "mistake", class: "quiet", ...props });
}

// Settling an argument from a photo.

import { h, toast } from "../core/dom.js";
import { app, on } from "./app.js";
import { inspector, Selection } from "./inspector.js";
import { outlines } from "./outlines.js";
import { counted } from "./parts.js";
import { openSheet } from "./sheet.js";

// The server shows a photo to its sender and to the laptop.
on("photo", (photo) => {
  const selection = new Selection();
  if ([2, 3].includes(photo.cards.length)) selection.keys = photo.cards.map((card) => card.key);
  openSheet(() => ({ title: "The photo", body: disputed(photo, selection) }));
});

function disputed(photo, selection) {
  const chosen = selection.among(photo.cards);
  const found = photo.cards.length ? `I see ${counted(photo.cards.length, "card")}` : "I see no cards";
  const correct = (card, colours) => (card.colours = colours);
  return h(
    ".dispute",
    h(
      ".picture",
      { style: { "--aspect": photo.width / photo.height } },
      h("img", { src: photo.picture, alt: "The photo" }),
      outlines(photo, { selection }),
    ),
    h(
      ".slate",
      chosen.length
        ? inspector(chosen, correct)
        : [h("h2", found), photo.cards.length > 1 && h("p", "Tap the two or three in dispute.")],
      photo.warnings.map((warning) => h("p.aside", warning)),
    ),
  );
}

export async function sendPhoto(file) {
  const waiting = toast("Reading the photo…", { lasting: true });
  await app.link.upload("photo", file).catch((error) => toast(error.message));
  waiting.remove();
}

/** `props` go to the file input: a phone adds `capture`. */
export function photoButton(label, props = {}) {
  const onchange = async ({ target }) => {
    if (target.files[0]) await sendPhoto(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  };
  return h(
    "label.button",
    label,
    h("input.visually-hidden", { type: "file", accept: "image/*,.heic,.heif", onchange, ...props }),
  );
}

export function acceptDroppedPhotos() {
  const take = (event, files) => {
    if (!files.length) return;
    event.preventDefault();
    sendPhoto(files[0]);
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => take(event, event.dataTransfer.files);
  document.onpaste = (event) => take(event, event.clipboardData.files);
}

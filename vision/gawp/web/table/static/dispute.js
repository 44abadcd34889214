// Settling an argument from a photo. The server holds the photo, and the cards chosen and corrected on it.

import { h, toast } from "../core/dom.js";
import { mark } from "../core/faces.js";
import { app, on, send } from "./app.js";
import { inspector, toggled } from "./inspector.js";
import { outlines } from "./outlines.js";
import { button, counted } from "./parts.js";
import { openSheet, sheetIsOpen } from "./sheet.js";

const ASK_AGAIN_MS = 2000; // for a picture that has not come

let picture = { photo: null };
let askedAt = -Infinity;

on("photo_picture", (answer) => {
  [picture, askedAt] = [answer, -Infinity];
  app.redraw();
});

// It opens by itself for whoever sent it, and on the laptop unless that would cover a game.
on("view", ({ photo, game, setup }, before) => {
  if (!photo || photo.id === before?.photo?.id) return;
  if (photo.mine || (setup && game?.phase !== "playing" && !sheetIsOpen())) openPhoto();
});

/** The sheet shows the newest photo. Its sender's Close ends the argument for every screen. */
function openPhoto() {
  const sheet = ({ photo }) => photo && { title: "The photo", body: disputed(photo) };
  const onclose = () => app.view.photo?.mine && send("photo_close", { photo: app.view.photo.id });
  openSheet(sheet, { onclose });
}

function pictureOf({ id }) {
  if (picture.photo === id) return h("img", { src: picture.picture, alt: "The photo" });
  if (app.link.online && performance.now() - askedAt > ASK_AGAIN_MS) {
    askedAt = performance.now();
    send("photo_picture", { photo: id });
  }
  return null;
}

function disputed(photo) {
  const cards = photo.cards.map((card) => ({ ...card, key: card.id }));
  const chosen = photo.chosen.map((id) => cards.find((card) => card.id === id));
  // In a photo of nothing but the disputed cards, a tap asks about that card, and a second brings the verdict back.
  const all = cards.map((card) => card.id);
  const afterTap = (id) =>
    all.length > 3 || !photo.chosen.includes(id) ? toggled(photo.chosen, id) : photo.chosen.length > 1 ? [id] : all;
  const selection = {
    has: (id) => photo.chosen.includes(id),
    toggle: (id) => send("photo_choose", { photo: photo.id, cards: afterTap(id) }),
  };
  const correct = ({ id }, colours) => send("photo_correct", { photo: photo.id, card: id, colours });
  const judgeAll = () => send("photo_choose", { photo: photo.id, cards: all });
  const found = cards.length ? `I see ${counted(cards.length, "card")}` : "I see no cards";
  return h(
    ".dispute",
    h(
      ".picture",
      { style: { "--aspect": photo.width / photo.height } },
      pictureOf(photo),
      outlines({ ...photo, cards }, { selection }),
    ),
    h(
      ".slate",
      chosen.length
        ? inspector(chosen, correct, photo.verdict)
        : [h("h2", found), cards.length > 1 && h("p", "Tap the two or three in dispute.")],
      [2, 3].includes(all.length) && chosen.length < all.length && button("Back to the verdict", judgeAll),
      photo.warnings.map((warning) => h("p.aside", warning)),
    ),
  );
}

export function seePhotoButton({ photo }) {
  return photo && button("See the photo", openPhoto);
}

/** The photo's verdict, beside the game and not over it. */
export function photoNote(view) {
  const { photo } = view;
  if (!photo) return null;
  const whose = photo.player ? [h("bdi", photo.player), "’s photo"] : "A photo";
  return h(
    ".note-card.photo-note.row",
    { key: "photo" },
    photo.verdict && mark(photo.verdict.valid),
    h("p", whose, photo.verdict && `: ${photo.verdict.text}`),
    seePhotoButton(view),
    button("Done", () => send("photo_close", { photo: photo.id }), { class: "quiet" }),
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

// Keeps the screen on through a game.

import { h } from "./dom.js";

let film;

/** Browsers drop the lock when the page is hidden, and some grant it only after a touch. */
export function stayAwake() {
  const hold = navigator.wakeLock ? lockHolder() : playFilm;
  document.addEventListener("visibilitychange", hold);
  document.addEventListener("click", hold);
  hold();
}

function lockHolder() {
  let lock;
  return async () => {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock.request("screen").catch(() => null);
  };
}

/** A page on plain HTTP is offered no lock, but phones stay awake while a film with a sound track plays. */
function playFilm() {
  film ??= document.body.appendChild(
    h("video.visually-hidden", {
      src: new URL("silence.mp4", import.meta.url),
      playsinline: true,
      "aria-hidden": true,
      // Safari lets the screen sleep during a film that is marked as a loop.
      ontimeupdate: ({ target }) => target.currentTime > target.duration / 2 && (target.currentTime = 0),
    }),
  );
  film.play().catch(() => {}); // Refused until the first touch.
}

// A phone as the referee's camera.

import { film, LONG_SIDE } from "./film.js";
import { connect } from "./link.js";
import { stayAwake } from "./wake.js";

const FRAME_MS = 100; // A take lasts several frames at this rate, and home Wi-Fi keeps up.
const TROUBLE = {
  NotAllowedError: "The camera is blocked. Allow it in this site's settings, then try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, then try again.",
};

const [video, status, again] = document.querySelector("main").children;
const link = connect({ socketOptional: true });

function report(text, stopped) {
  status.textContent = text;
  again.hidden = !stopped;
}

async function start() {
  try {
    const wanted = { facingMode: "environment", width: { ideal: LONG_SIDE } };
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
    video.srcObject.getTracks()[0].onended = () => report("The camera has stopped.", true);
    await video.play();
    report("This is the referee's view. Prop the phone above the table and leave this page open.", false);
  } catch (error) {
    report(TROUBLE[error.name] ?? `The camera did not start: ${error.message}`, true);
  }
}

again.onclick = start;
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && (video.paused || !video.srcObject?.active)) start();
});
stayAwake();
start();
film(video, link, { frameMs: FRAME_MS, wanted: () => !document.hidden });

// A phone as the referee's camera.

import { connect } from "./link.js";
import { stayAwake } from "./wake.js";

const FRAME_MS = 100; // A take lasts several frames at this rate, and home Wi-Fi keeps up.
const LONG_SIDE = 1280; // pixels: enough to read 24 cards
const JPEG_QUALITY = 0.85;
const TROUBLE = {
  NotAllowedError: "The camera is blocked. Allow it in this site's settings, then try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, then try again.",
};

const [video, status, again] = document.querySelector("main").children;
const canvas = document.createElement("canvas");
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

async function sendFrame() {
  const due = performance.now() + FRAME_MS;
  if (video.videoWidth && video.srcObject.active && !video.paused && !document.hidden) {
    const scale = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
    Object.assign(canvas, { width: video.videoWidth * scale, height: video.videoHeight * scale });
    canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
    const frame = await new Promise((done) => canvas.toBlob(done, "image/jpeg", JPEG_QUALITY));
    if (frame) link.stream("frame", frame);
  }
  setTimeout(sendFrame, due - performance.now());
}

again.onclick = start;
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && (video.paused || !video.srcObject?.active)) start();
});
stayAwake();
start();
sendFrame();

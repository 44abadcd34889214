// The picture on the stage: this browser's camera, or the frames that the server sends.

import { film, LONG_SIDE } from "../core/film.js";
import { app, on, prefer, preferences, send } from "./app.js";
import { choice } from "./parts.js";

const FRAME_MS = 66; // A quick grab lasts several frames at this rate.
const RETRY_MS = 2000;
const PHONE = "phone";
const FAULTS = {
  NotAllowedError:
    "The camera is blocked. Allow it at the left of the address bar, and in the system’s privacy settings.",
  NotFoundError: "I find no camera. Plug one in, or use a phone as the camera.",
  NotReadableError: "Another program is using the camera. Close it, and I will try again.",
};

const frame = document.getElementById("picture");
const video = document.getElementById("own-camera");
const canvas = document.getElementById("sent-picture");

let cameras = [];
let running = null; // the id of the camera that was asked for, "" for any
let opening = false;
let failedAt = -Infinity;
export let cameraFault = null;

export function startCamera() {
  // A posted frame would take down the “Reconnecting” banner while the buttons still had no socket.
  const rest = film(video, app.link, { frameMs: FRAME_MS, wanted: () => app.link.online });
  on("rest", ({ seconds }) => rest(seconds));
  video.onresize = () => video.videoWidth && shape(video.videoWidth, video.videoHeight);
  navigator.mediaDevices?.addEventListener("devicechange", listCameras);
}

function shape(width, height) {
  frame.style.setProperty("--aspect", width / height);
}

let painting = false;
on("picture", async (blob) => {
  if (painting || document.hidden) return;
  painting = true;
  const bitmap = await createImageBitmap(blob).catch(() => null);
  painting = false;
  if (!bitmap) return;
  shape(bitmap.width, bitmap.height);
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
});

/** Opens, changes or closes the camera, as needed. Called often, so one that was unplugged or slept comes back. */
export function keepCamera(wanted) {
  [video.hidden, canvas.hidden] = [!wanted, wanted];
  if (opening) return;
  if (!wanted) {
    cameraFault = null;
    close();
  } else if (running === preferences.camera && video.srcObject?.active) {
    if (video.paused) video.play().catch(() => {});
  } else if (performance.now() - failedAt >= RETRY_MS) open();
}

function close() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  if (running !== null) video.srcObject = running = null;
}

async function open() {
  opening = true;
  close();
  const id = preferences.camera;
  const known = (await listCameras()).some((camera) => camera.deviceId === id);
  // Another camera would show another view, so a chosen one that is only unplugged is waited for mid-game.
  const deviceId = id && (known || app.view.game) ? { exact: id } : id || undefined;
  try {
    const size = { width: { ideal: LONG_SIDE }, height: { ideal: 720 } };
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { deviceId, ...size } });
    [running, cameraFault] = [id, null];
  } catch (error) {
    const unplugged =
      error.name === "OverconstrainedError" && "The camera is unplugged. Plug it in, or choose another.";
    [failedAt, cameraFault] = [
      performance.now(),
      unplugged || (FAULTS[error.name] ?? `The camera did not start: ${error.message}`),
    ];
  }
  opening = false;
  await listCameras(); // Their names are known only once one has been allowed.
}

async function listCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  cameras = devices.filter((device) => device.kind === "videoinput" && device.deviceId);
  app.redraw();
  return cameras;
}

/** `onphone` is called when the phone is chosen. */
export function cameraChoice({ kind, label }, onphone) {
  if (kind !== "browser" && kind !== PHONE) return choice("Camera", [[kind, label]], kind, () => {});
  const named = cameras.map((camera, index) => [camera.deviceId, camera.label || `Camera ${index + 1}`]);
  const current = video.srcObject?.active ? video.srcObject.getVideoTracks()[0].getSettings().deviceId : "";
  const unnamed = named.some(([id]) => id === current) ? [] : [["", "This computer’s camera"]];
  const choose = (id) => {
    send("camera", { kind: id === PHONE ? PHONE : "browser" });
    if (id === PHONE) return onphone();
    failedAt = -Infinity;
    prefer({ camera: id });
  };
  return choice("Camera", [...unnamed, ...named, [PHONE, "A phone"]], kind === PHONE ? PHONE : current, choose);
}

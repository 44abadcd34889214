// The browser's microphone, streamed to the referee.

import { toast } from "../core/dom.js";
import { app, prefer } from "./app.js";

// Levelling and noise suppression would flatten the very loudness that marks a shout.
const RAW_SOUND = { echoCancellation: true, autoGainControl: false, noiseSuppression: false, channelCount: 1 };
const LEVELLED = "This browser evens out loud and quiet, so I may miss shouts. Number keys or phones are surer.";
const ECHO_MS = 300; // The room and the sound card go on ringing after the page falls silent.
const RETRY_MS = 2000;

let open = null;
let speaking = 0;
let recording = null;

/** The referee must not hear itself: sound is marked as its own until `done` settles. */
export async function deafDuring(done) {
  speaking++;
  await done;
  setTimeout(() => speaking--, ECHO_MS);
}

/** Opens or closes the microphone, as needed. */
export function keepMicrophone(wanted) {
  if (wanted) open ??= openMicrophone();
  else {
    open?.then((close) => close?.());
    open = null;
  }
}

async function openMicrophone() {
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW_SOUND });
    if (stream.getTracks()[0].getSettings().autoGainControl !== false) toast(LEVELLED);
    const context = new AudioContext();
    await context.audioWorklet.addModule(new URL("sound-tap.js", import.meta.url));
    const tap = new AudioWorkletNode(context, "sound-tap", { numberOfOutputs: 0 });
    tap.port.onmessage = ({ data }) => hear(data, context.sampleRate);
    context.createMediaStreamSource(stream).connect(tap);
    const resume = () => context.resume(); // Some browsers hold sound back until the page is touched.
    document.addEventListener("click", resume);
    stream.getTracks()[0].onended = () => {
      keepMicrophone(false);
      setTimeout(app.redraw, RETRY_MS);
    };
    return () => {
      document.removeEventListener("click", resume);
      stream.getTracks()[0].stop();
      context.close();
    };
  } catch (error) {
    const cure = error.name === "NotAllowedError" ? "Allow it in the address bar" : "Check that one is plugged in";
    toast(`I can’t use the microphone. ${cure}, or play without: takes still count.`);
    prefer({ microphone: false });
  }
}

function hear(samples, rate) {
  recording?.(samples, rate);
  if (app.link.online) app.link.stream("sound", sound({ rate, muted: speaking > 0 || recording !== null }, [samples]));
}

/** A line of JSON, then 16-bit samples. */
function sound(header, pieces) {
  return new Blob([`${JSON.stringify(header)}\n`, ...pieces]);
}

/** Records from the open microphone, and resolves to the sound with `header` on it. */
export async function record(seconds, header) {
  const pieces = [];
  let rate;
  recording = (samples, theirRate) => {
    pieces.push(samples);
    rate = theirRate;
  };
  await new Promise((done) => setTimeout(done, seconds * 1000));
  recording = null;
  if (!rate) throw new Error("The microphone gave no sound.");
  return sound({ ...header, rate }, pieces);
}

// Streams what a <video> shows to the referee, as JPEG frames.

export const LONG_SIDE = 1280; // pixels: enough to read 24 cards

/** Sends a frame every `frameMs` while the camera runs and `wanted()`. A slow device sends fewer.
 * Returns a function that makes it send none for so many seconds. */
export function film(video, link, { frameMs, wanted = () => true }) {
  const worker = new Worker(new URL("film-worker.js", import.meta.url));

  let restUntil = 0;

  async function grab() {
    const restMs = restUntil - performance.now();
    if (restMs > 0) return worker.postMessage({ bitmap: null, frameMs: restMs });
    const running = video.videoWidth && video.srcObject?.active && !video.paused && wanted();
    const bitmap = running ? await createImageBitmap(video).catch(() => null) : null;
    worker.postMessage({ bitmap, frameMs, longSide: LONG_SIDE }, bitmap ? [bitmap] : []);
  }

  worker.onmessage = ({ data: frame }) => (frame ? link.stream("frame", frame) : grab());
  grab();
  return (seconds) => (restUntil = performance.now() + 1000 * seconds);
}

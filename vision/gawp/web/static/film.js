// Streams what a <video> shows to the referee, as JPEG frames.

export const LONG_SIDE = 1280; // pixels: enough to read 24 cards

/** Sends a frame every `frameMs` while the camera runs and `wanted()`. A slow device sends fewer. */
export function film(video, link, { frameMs, wanted = () => true }) {
  const worker = new Worker(new URL("film-worker.js", import.meta.url));

  async function grab() {
    const running = video.videoWidth && video.srcObject?.active && !video.paused && wanted();
    const bitmap = running ? await createImageBitmap(video).catch(() => null) : null;
    worker.postMessage({ bitmap, frameMs, longSide: LONG_SIDE }, bitmap ? [bitmap] : []);
  }

  worker.onmessage = ({ data: frame }) => (frame ? link.stream("frame", frame) : grab());
  grab();
}

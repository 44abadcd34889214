// Encodes a frame, then asks for the next. On the page's own thread both would be slowed in a background tab.

const JPEG_QUALITY = 0.85;

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false });

onmessage = async ({ data: { bitmap, frameMs, longSide } }) => {
  const due = performance.now() + frameMs;
  try {
    if (bitmap) postMessage(await encode(bitmap, longSide));
  } finally {
    setTimeout(() => postMessage(null), due - performance.now());
  }
};

function encode(bitmap, longSide) {
  const scale = Math.min(1, longSide / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
}

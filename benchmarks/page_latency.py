"""From the grab of a camera frame in Chromium to the painting of the verdict that it decides.

python -m benchmarks.page_latency
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

from synthetic.devices.webcam import looping_game, save_mjpeg
from tests.browsing import LAPTOP, LOOPBACK_ONLY, Server, fake_devices, find_chromium

VERDICTS = 24
_PATIENCE_MS = 600_000
# A verdict carries the time at which its frame reached the server, so its frame is the last one sent by then.
_STOPWATCH = """
const [frames, seen] = [[], new Set()];
let grabbed, epoch;
window.delays = [];
const { createImageBitmap: grab } = window;
window.createImageBitmap = (source) => ((grabbed = Date.now()), grab(source));
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (data) {
  if (data instanceof Blob) frames.push({ grabbed, sent: Date.now() });
  return send.call(this, data);
};
import("/static/app.js").then(({ on }) => on("view", (view) => (epoch = view.epoch)));
new MutationObserver(() => {
  const t = document.querySelector("#side .slate[data-t]")?.dataset.t;
  if (!t || seen.has(t)) return;
  seen.add(t);
  const frame = frames.findLast(({ sent }) => sent <= (epoch + Number(t)) * 1000);
  requestAnimationFrame(() => setTimeout(() => delays.push(Date.now() - frame.grabbed)));
}).observe(document.body, { childList: true, subtree: true });
"""


def measure() -> list[float]:
    """Milliseconds for each verdict, at 720p: JPEG, socket, referee, evidence, log and drawing."""
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, GAWP_HOME=folder),
        sync_playwright() as playwright,
    ):
        camera = save_mjpeg(looping_game((1280, 720)), Path(folder, "game.mjpeg"))
        flags = [*LOOPBACK_ONLY, "--disable-gpu", *fake_devices(camera, None)]
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=flags)
        server = Server(["-m", "gawp", "play"], Path(folder, "errors.txt"))
        try:
            page = browser.new_page(**LAPTOP)
            page.goto(server.url)
            page.evaluate(f"() => {{ {_STOPWATCH} }}")
            page.get_by_role("button", name="Solitaire 1").click()
            page.get_by_role("button", name="Start").click()
            page.wait_for_function(f"() => delays.length >= {VERDICTS}", timeout=_PATIENCE_MS, polling=1000)
            return [float(delay) for delay in page.evaluate("delays")]
        finally:
            server.kill()


if __name__ == "__main__":
    median, slow = np.percentile(measure(), [50, 95])
    print(f"frame to verdict: median {median:.0f} ms, 95th percentile {slow:.0f} ms")

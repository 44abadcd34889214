"""What the page costs while it referees a minute from Chromium's camera, against `gawp watch` on that minute.

python -m benchmarks.page_cpu
"""

import os
import resource
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from playwright.sync_api import Browser, sync_playwright

from benchmarks.inputs import FPS, frames_of, minute_of_play, write_video
from benchmarks.meters import GAWP, cost_of
from synthetic.devices.webcam import save_frames_as_mjpeg
from tests.browsing import LAPTOP, LOOPBACK_ONLY, Server, fake_devices, find_chromium

SECONDS = 60
_TAB = ("renderer", "GPU")  # The processes that run and paint the page. Another stands in for the camera.


class Shares(NamedTuple):
    """Each is a share of one core. The server and `watch` include their start-up."""

    tab: float
    server: float
    watch: float


def measure(scratch: Path) -> Shares:
    video = write_video(scratch / "minute.mp4", islice(frames_of(minute_of_play()), SECONDS * FPS))
    camera = save_frames_as_mjpeg(frames_of(video), scratch / "minute.mjpeg")
    watch = cost_of(*GAWP, "watch", "--json", video).cpu
    with patch.dict(os.environ, GAWP_HOME=str(scratch)), sync_playwright() as playwright:
        flags = [*LOOPBACK_ONLY, "--disable-gpu", *fake_devices(camera, None)]
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=flags)
        server = Server(["-m", "gawp", "play"], scratch / "errors.txt")
        try:
            page = browser.new_page(**LAPTOP)
            page.goto(server.url)
            page.get_by_role("button", name="Solitaire 1").click()
            page.get_by_role("button", name="Start").click()
            before = _tab_seconds(browser)
            time.sleep(SECONDS)
            tab, others = _tab_seconds(browser) - before, _ended_children_seconds()
        finally:
            server.kill()
        return Shares(tab / SECONDS, (_ended_children_seconds() - others) / SECONDS, watch / SECONDS)


def _tab_seconds(browser: Browser) -> float:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes if process["type"] in _TAB)


def _ended_children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(measure(Path(folder)))

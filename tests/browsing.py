"""Fixtures for tests of pages: a real server process, and real Chromium."""

import json
import os
import shutil
import signal
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_SECONDS = 60  # Only a failing test waits this long.
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
NO_CHROMIUM = (
    f"These tests need Chromium. Install it with `{sys.executable} -m playwright install --with-deps "
    "chromium`, or with `sudo apt install chromium`, or set GAWP_CHROMIUM to a Chrome or Chromium program."
)
LOOPBACK_ONLY = ("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server")
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}


class Server:
    """A `gawp` command that serves a page. Even with --lan it listens on loopback alone."""

    def __init__(self, command, errors_file, port=0, address="127.0.0.1"):
        self._command, self._errors_file, self.port, self._address = command, errors_file, port, address
        self.start()

    def start(self):
        with self._errors_file.open("a") as errors:
            self.process = subprocess.Popen(
                [sys.executable, *self._command, "--no-open", "--port", str(self.port)],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                env={**os.environ, "GAWP_LAN_ADDRESS": self._address},
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        with ThreadPoolExecutor(1) as reader:
            try:
                self.url = reader.submit(self.process.stdout.readline).result(PATIENCE_SECONDS).strip()
                assert self.url.startswith("http://127.0.0.1:"), self.errors()
            except BaseException:
                self.kill()
                raise
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def kill(self):
        """As `kill -9`."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def interrupt(self):
        """As Ctrl-C. Windows can send one process only Ctrl-Break."""
        try:
            self.process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
        except OSError:
            if os.name != "nt":
                raise
            pytest.skip("Ctrl-Break needs a console, and there is none")

    def restart(self):
        self.kill()
        self.start()

    def errors(self):
        return self._errors_file.read_text()

    @property
    def phone_url(self):
        return self._codes()["phone"]["url"]

    @property
    def camera_url(self):
        return self._codes()["camera"]["url"]

    def _codes(self):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.url + "codes") as answer:
            return json.load(answer)


@pytest.fixture
def launch(tmp_path, private_home):
    """`launch("play", "--lan")` starts that command. A traceback from it fails the test."""
    servers = []

    def start(*arguments, program=("-m", "gawp"), **options):
        errors_file = tmp_path / f"server-{len(servers)}.txt"
        servers.append(Server([*program, *map(str, arguments)], errors_file, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
    for server in servers:
        assert "Traceback" not in server.errors(), server.errors()


def find_chromium(playwright):
    """The system's own if there is one, else Playwright's."""
    system = [os.environ.get("GAWP_CHROMIUM"), *map(shutil.which, CHROMIUM_NAMES)]
    for path in (*system, playwright.chromium.executable_path):
        if path and Path(path).is_file():
            return path
    pytest.fail(NO_CHROMIUM, pytrace=False)


@pytest.fixture(scope="module")
def chromium():
    """Starts Chromium with some flags. It lasts one module, since Playwright keeps asyncio from others."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        program = find_chromium(playwright)
        browsers = {}

        def with_flags(*flags):
            if flags not in browsers:
                arguments = ["--disable-gpu", *LOOPBACK_ONLY, *flags]
                browsers[flags] = playwright.chromium.launch(executable_path=program, args=arguments)
            return browsers[flags]

        yield with_flags
        for browser in browsers.values():
            browser.close()


def fake_devices(camera, microphone):
    if not (camera or microphone):
        return []
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    files = {"video": camera, "audio": microphone}
    return flags + [f"--use-file-for-fake-{kind}-capture={file}" for kind, file in files.items() if file]


@pytest.fixture
def open_page(chromium):
    """Opens a URL on a device of its own. A script error or a breach of the page's CSP fails the test.

    `camera` is a Y4M or MJPEG file, `microphone` a WAV file; `before(page)` runs before the page loads.
    Other options are those of Playwright's `new_context`.
    """
    faults = []

    def watch_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_url(url, phone=False, camera=None, microphone=None, before=None, **options):
        device = {"ignore_https_errors": True, "reduced_motion": "reduce", **(PHONE if phone else LAPTOP)}
        browser = chromium(*fake_devices(camera, microphone))
        page = contexts.enter_context(browser.new_context(**device | options)).new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", watch_console)
        if before:
            before(page)
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield open_url
    assert not faults, faults

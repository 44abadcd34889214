"""Play the demo to its winner in Firefox, and open the other pages: `check_firefox.py [COMMAND...]`.

COMMAND is how to start Gawp, by default on this Python. Playwright drives only its own build of Firefox,
so this speaks WebDriver BiDi to the system's.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from websockets.sync.client import ClientConnection, connect

PATIENCE = 600  # seconds; the demo takes one minute on an idle machine
# Firefox is to reach nothing but the page, whose address is a number.
PREFERENCES = {
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
}


class Tab:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._calls = socket, 0
        self.faults: list[str] = []
        self.version = self._call("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def open(self, url: str) -> None:
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression: str) -> object:
        target = {"context": self._context}
        answer = self._call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def wait_until(self, expression: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"Boolean({expression})"):
            assert not self.faults, self.faults
            assert time.monotonic() < deadline, (
                f"never {expression}:\n{self.evaluate('document.body.innerText')}"
            )
            time.sleep(0.5)

    def wait_for_text(self, text: str) -> None:
        self.wait_until(f"document.body.innerText.includes({json.dumps(text)})")

    def press(self, label: str) -> None:
        button = (
            f"[...document.querySelectorAll('button')].find((one) => one.innerText === {json.dumps(label)})"
        )
        self.wait_until(button)
        self.evaluate(f"{button}.click()")

    def _call(self, method: str, **parameters: object) -> dict:
        self._calls += 1
        self._socket.send(json.dumps({"id": self._calls, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != self._calls:
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def running(*command: str | Path, **pipes: int) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox() -> Iterator[Tab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()
        )
        Path(profile, "user.js").write_text("".join(lines))
        options = ("--headless", "--profile", profile, "--remote-debugging-port", "0")
        with running("firefox-esr", *options, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as browser:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in browser.stderr)))[0]
            threading.Thread(target=browser.stderr.read, daemon=True).start()  # a full pipe would stop it
            with connect(f"{address}/session", proxy=None, max_size=None, ping_interval=None) as socket:
                yield Tab(socket)


@contextmanager
def showing(tab: Tab, *command: str) -> Iterator[str]:
    """A command's page, on which any script error is a failure."""
    with running(*command, "--no-open", "--port", "0", stdout=subprocess.PIPE) as server:
        url = server.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:"), f"{command} did not start"
        tab.open(url)
        yield url
        tab.open("about:blank")
        assert not tab.faults, tab.faults


def main(gawp: list[str]) -> None:
    with firefox() as tab:
        with showing(tab, *gawp, "demo"):
            tab.wait_for_text("Fox wins")
        with showing(tab, *gawp, "play") as url:
            tab.press("Past games")
            tab.wait_for_text("No games yet")
            tab.open(f"{url}learn/#practise")
            tab.press("Start")
            tab.wait_until("document.querySelectorAll('.pick').length === 6")
        with showing(tab, *gawp, "gotcha"):
            tab.wait_for_text("Waiting for")
        print(f"In Firefox {tab.version} the demo played to its winner, and the other pages opened.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["GAWP_HOME"] = home
        main(sys.argv[1:] or [sys.executable, "-m", "gawp"])

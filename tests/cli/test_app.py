import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from gawp.cli._app import COMMANDS
from gawp.cli.photos._scan import EXAMPLE

GAWP = [sys.executable, "-m", "gawp"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_help_lists_every_command_and_each_has_its_own(gawp):
    status, out, _ = gawp()
    assert status == 0
    for name in COMMANDS:
        assert name in out
        text = gawp(name, "--help")[1]
        assert f"gawp {name}" in text
        assert not re.search(r"<(bool|str|path|list)|\[\[", text)
    assert "...\n" not in out.partition("Commands:")[2]  # no summary is cut short


def test_version(gawp):
    status, out, _ = gawp("--version")
    assert (status, out.split(".")[0]) == (0, "gawp 1")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["scna"], "scna"),
        (["scan"], "--example"),
        (["scan", "--jsno"], "--jsno"),
        (["scan", "--example", "--jobs", "0"], "--jobs"),
        (["scan", "--example", "--profile", "nowhere"], "nowhere"),
        (["scan", "--example", "--annotate", EXAMPLE], "example.jpg"),
        (["scan", "two\nlines\x1b[2J.jpg"], r"two\nlines\x1b[2J.jpg"),
        (["check"], "CARD"),
        (["deck", "deck.pdf", "--paper", "a3"], "--paper"),
        (["deck", "deck.pdf", "--copies", "0"], "--copies"),
        (["deck", "photo.jpg"], "photo.jpg"),
        (["eval", "nowhere"], "nowhere"),
        (["eval", "."], "gawp record"),
        (["record", "out", "nowhere.mp4"], "nowhere.mp4"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(arguments, named, gawp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = gawp(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert named in err


def test_deck_writes_a_pdf(gawp, tmp_path):
    status, out, _ = gawp(
        "deck", tmp_path / "new" / "deck.pdf", "--paper", "Letter", "--copies", 2, "--marks"
    )
    assert status == 0
    assert "54 cards" in out
    assert b"612 792" in (tmp_path / "new" / "deck.pdf").read_bytes()


def test_typed_cards_are_judged_without_the_heavy_libraries():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *GAWP[1:], "check", "RYB", "YBR"], text=True, **PIPES
    )
    assert done.stdout.startswith("A pair")
    assert not {"numpy", "cv2", "typer", "rich"} & set(done.stderr.split())


def test_a_narrow_code_page_can_print_any_name(tmp_path):
    photo = shutil.copy(EXAMPLE, tmp_path / "桌.jpg")
    done = subprocess.run([*GAWP, "scan", photo], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, **PIPES)
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"\u684c.jpg: 15 cards" in done.stdout


@pytest.mark.parametrize("style", [["--json"], []])
def test_a_closed_pipe_ends_quietly(style):
    with subprocess.Popen([*GAWP, "scan", "--jobs", "2", *style, *[EXAMPLE] * 100], **PIPES) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process group")
@pytest.mark.parametrize("ending", ["Ctrl-C", "kill -9"])
def test_no_worker_outlives_an_interrupted_scan(ending):
    command = [*GAWP, "scan", "--json", "--jobs", "2", *[EXAMPLE] * 1000]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (background jobs ignore it)
    with subprocess.Popen(command, start_new_session=True, preexec_fn=restore, bufsize=0, **PIPES) as process:
        assert json.loads(process.stdout.readline())["cards"]
        if ending == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        _, err = process.communicate(timeout=120)  # the pipes stay open while any worker lives
    assert b"Traceback" not in err
    assert process.returncode == (130 if ending == "Ctrl-C" else -signal.SIGKILL)

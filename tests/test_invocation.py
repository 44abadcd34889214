"""A message names a command that works for the way that Gawp was started."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gawp.common._messages import STARTED_AS, program

ROOT = Path(__file__).parents[1]
WINDOWS_STYLE = r'py "C:\Card games\run.py"'


def run(*command, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("UV", STARTED_AS))}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=inherited | environment)


@pytest.mark.skipif(os.name == "nt", reason="it splits the command as a POSIX shell does")
@pytest.mark.parametrize("on_path", [True, False])
@pytest.mark.parametrize("start", [("python", "-m", "gawp"), ("gawp",)])
def test_the_command_that_a_usage_error_names_can_be_run(start, on_path, tmp_path):
    scripts = Path(sys.executable).parent
    path = {"PATH": str(scripts if on_path else tmp_path)}
    (named,) = re.findall("`(.+)`", run(scripts / start[0], *start[1:], "deck", **path).stderr)
    assert (named == " ".join([*start, "deck", "--help"])) == on_path
    assert "--paper" in run(*shlex.split(named), **path).stdout


@pytest.mark.parametrize(
    "arguments", [["--help"], ["scan", "--help"], ["scan"], ["games"]], ids=lambda words: " ".join(words)
)
def test_help_errors_and_plain_output_all_name_it(arguments):
    done = run(
        sys.executable, "-m", "gawp", *arguments, COLUMNS="200", PYTHONUTF8="1", **{STARTED_AS: WINDOWS_STYLE}
    )
    said = " ".join((done.stdout + done.stderr).split())  # help is wrapped
    assert f"`{WINDOWS_STYLE} " in said
    assert "`gawp" not in said


def test_json_stays_json_and_a_files_name_stays_as_it_is(tmp_path):
    video = tmp_path / "`gawp scan`.jpg"
    video.write_bytes(b"\0\0\0\x18ftypmp42\0\0\0\0")
    line = json.loads(
        run(sys.executable, "-m", "gawp", "scan", "--json", video, **{STARTED_AS: WINDOWS_STYLE}).stdout
    )
    assert line["source"] == str(video)
    assert f"`{WINDOWS_STYLE} watch`" in line["error"]


def test_a_program_that_imports_gawp_gets_the_plain_name():
    assert program() == "gawp"


@pytest.fixture
def setup():
    return runpy.run_path(str(ROOT / "run.py"))


def test_run_py_shows_its_commands_as_they_were_typed():
    usage = run(sys.executable, ROOT / "run.py").stdout
    assert re.search(r"^\S*py.*run\.py['\"]? demo", usage, re.MULTILINE)
    assert str(ROOT) in usage


def test_run_py_turns_to_a_newer_python_or_says_where_to_get_one(setup, monkeypatch):
    installed = {"3.12"}

    def try_python(command, **_):
        return subprocess.CompletedProcess(command, 0 if command[-3][-4:] in installed else 1)

    monkeypatch.setattr(subprocess, "run", try_python)
    monkeypatch.setattr(sys, "executable", "python3.9")
    assert setup["fit_python"]()[-1].endswith("3.12")
    installed.clear()
    with pytest.raises(SystemExit, match=r"3\.11 or later.*python\.org"):
        setup["fit_python"]()

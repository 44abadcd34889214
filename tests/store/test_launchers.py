import os
import subprocess
import sys

import platformdirs
import pytest

from gawp.cli._app import run
from gawp.common._messages import GawpError
from gawp.store._launchers import add_launchers


@pytest.fixture(autouse=True)
def desktop(tmp_path, monkeypatch):
    (tmp_path / "Desktop").mkdir()
    monkeypatch.setattr(platformdirs, "user_desktop_path", lambda: tmp_path / "Desktop")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name: tmp_path / name)
    return tmp_path / "Desktop"


def test_the_command_adds_a_launcher_twice_over_and_removes_it(desktop, capsys):
    assert run(["launcher"]) == run(["launcher", "--lan"]) == 0
    (launcher,) = desktop.iterdir()
    assert "--lan" in launcher.read_text()
    assert os.access(launcher, os.X_OK)
    assert str(launcher) in capsys.readouterr().out
    assert run(["launcher", "--remove"]) == 0
    assert not list(desktop.iterdir())


def test_the_script_runs_gawp_whatever_the_folders_are_called(tmp_path, monkeypatch):
    """Windows runs its own, and the others the Mac's."""
    system, shell = ("win32", ["cmd", "/c"]) if os.name == "nt" else ("darwin", ["sh"])
    monkeypatch.setenv("GAWP_HOME", str(tmp_path / "Ann's $games"))
    (script,) = add_launchers(["check", "RYY", "YBB"], system)
    assert b"A pair" in subprocess.run([*shell, script], input=b"", capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("system", "line"),
    [
        ("linux", r'Exec="/my \\$100%% python" "-m" "gawp" "play"'),
        ("win32", '"/my $100%% python" "-m" "gawp" "play" || pause'),
    ],
)
def test_special_characters_are_escaped_as_each_system_needs(monkeypatch, system, line):
    monkeypatch.delenv("GAWP_HOME")
    monkeypatch.setattr(sys, "executable", "/my $100% python")
    assert line in add_launchers(["play"], system)[0].read_text().splitlines()


def test_somebody_elses_file_is_left_alone(desktop):
    theirs = desktop / "Gawp.command"
    theirs.write_text("mine")
    with pytest.raises(GawpError, match="in the way"):
        add_launchers(["play"], "darwin")
    assert theirs.read_text() == "mine"

"""The manual against the program."""

import re
from pathlib import Path

import gawp
from gawp.cli._app import COMMANDS, run

ROOT = Path(__file__).parents[1]
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]+")


def test_the_manual_has_every_command_and_option_and_no_others(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    run(["--help"])
    for name in COMMANDS:
        assert f"gawp {name}" in manual
        run([name, "--help"])
    helps = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)
    assert set(OPTION.findall(manual)) == set(OPTION.findall(helps)) - {"--sound", "--enroll"}  # mere aliases


def test_the_manual_has_every_public_name():
    manual = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in gawp.__all__ if f"`{name}" not in manual] == []


def test_every_link_leads_to_a_file():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []

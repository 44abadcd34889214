"""What pages send: the set-up, frames and sound, well formed or not."""

import asyncio
import json
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gawp.common._messages import GawpError
from gawp.rules.terms._settings import GAMES
from gawp.store import _launchers
from gawp.web._room import Client
from synthetic.devices.webcam import looping_game

one_evening = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def jpeg(width=64, height=48):
    return cv2.imencode(".jpg", np.zeros((height, width, 3), np.uint8))[1].tobytes()


def upload(evening, kind, data, by=None):
    client = by or evening.host
    return asyncio.run(evening.room.upload_for(client, kind).handler(client, data))


@pytest.mark.parametrize("game", GAMES)
def test_every_house_rule_reaches_its_game(evening, game):
    evening.send("choose", game=game)
    chosen = {}
    for rule in evening.view()["setup"]["house_rules"]:
        other = not rule["value"] if rule["type"] == "bool" else (rule["choices"] or [rule["max"]])[-1]
        assert evening.send("rule", name=rule["name"], value=other) is None
        chosen[rule["name"]] = other
    evening.start({"Ann": (0, 0.5), "Bob": (1, 0.5), "Cat": (0.5, 0)}, layout=())
    assert set(chosen) == set(GAMES[game].options)
    assert evening.session.game.settings.model_dump(include=set(chosen)) == chosen


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("add_player", {"name": " ANN "}, "already playing"),
        ("add_player", {"name": "x" * 25}, "1 to 24"),
        ("rule", {"name": "deck_size", "value": 2}, "6"),
        ("rule", {"name": "players", "value": "x"}, "no such house rule"),
        ("choose", {"area": [0.5, 0.5, 0, 0.2]}, "width"),
        ("start", {}, "2 to 8 players, not 1"),
        ("move", {"move": {"kind": "pause"}}, "No game"),
        ("check", {"cards": ["RYB", "GGG"]}, "not a card"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(evening, kind, fields, cause):
    evening.send("add_player", name="Ann")
    before = evening.view()["setup"]
    assert cause in evening.send(kind, **fields)
    assert evening.view()["setup"] == before


def test_a_ninth_player_is_refused(evening):
    errors = [evening.send("add_player", name=str(number)) for number in range(9)]
    assert errors == [None] * 8 + ["The table is full: 8 can play."]


def test_a_phone_can_neither_rule_nor_see_the_cards(evening):
    evening.start()
    phone = evening.phone("Ann")
    assert "Only the laptop" in evening.send("move", phone, move={"kind": "take", "player": 0, "valid": True})
    assert "RYY" not in str(evening.view(phone))


def test_a_phone_that_starts_filming_takes_over_until_the_laptop_takes_back(evening):
    phone, other = (Client(name, False, evening.room.seats) for name in ("one", "other"))
    upload(evening, "frame", jpeg(), phone)
    assert evening.view()["picture"]["kind"] == "phone"
    with pytest.raises(GawpError, match="Another phone"):
        upload(evening, "frame", jpeg(), other)
    evening.send("camera", kind="browser")
    upload(evening, "frame", jpeg(), phone)
    assert evening.view()["picture"]["kind"] == "browser"


def test_a_camera_that_stops_is_reported_until_it_is_back(evening):
    upload(evening, "frame", jpeg())
    evening.wait(5)
    assert "camera" in evening.view()["trouble"]
    upload(evening, "frame", jpeg())
    assert evening.view()["trouble"] is None


def test_a_frame_that_claims_to_be_huge_is_refused_undecoded(evening):
    huge = jpeg(64, 48).replace(b"\x00\x30\x00\x40", b"\x20\x00\x20\x00", 1)
    with pytest.raises(GawpError, match="8192 × 8192"):
        upload(evening, "frame", huge)


headers = st.sampled_from(
    [b"", b'{"rate":16000,"muted":false}\n', b'{"rate":0,"muted":true}\n', jpeg()[:170]]
)


@one_evening
@given(kind=st.sampled_from(["sound", "voice", "frame"]), header=headers, body=st.binary(max_size=99))
def test_any_bytes_are_used_or_refused_in_words(evening, kind, header, body):
    with suppress(GawpError):
        assert upload(evening, kind, header + body) is None


values = st.sampled_from([None, True, -1, 0, 1, 7, 1e300, "", "Ann", "RYB", [], ["RYB", "YBR"], [0.5, 0.5]])
messages = st.one_of(
    st.tuples(
        st.sampled_from(
            ["seat", "rule", "choose", "undo", "correct", "remove_player", "start", "leave_game"]
        ),
        st.dictionaries(
            st.sampled_from(["name", "seat", "value", "dealer", "id", "area"]), values, max_size=2
        ),
    ),
    st.tuples(
        st.just("move"),
        st.fixed_dictionaries(
            {"kind": st.sampled_from(["take", "amend", "shout", "turn", "finish", "ask_hint"])},
            optional=dict.fromkeys(["player", "target", "cards"], values),
        ).map(lambda move: {"move": move}),
    ),
)


@one_evening
@given(st.lists(messages, max_size=8))
def test_no_message_breaks_the_session(evening, sent):
    evening.start()
    for kind, fields in sent:
        assert "went wrong" not in (evening.send(kind, **fields) or "")
        assert evening.view()["setup"]


def voice(player, loudness, **header):
    """A quiet room, and in it a vowel."""
    t = np.arange(32000) / 16000
    vowel = sum(np.sin(2 * np.pi * hz * t) for hz in (300, 600, 900)) / 3 * np.exp(-(((t - 1) / 0.12) ** 2))
    sound = np.clip(loudness * vowel + np.random.default_rng(0).normal(0, 0.001, t.size), -1, 1)
    line = json.dumps({"rate": 16000, "player": player, "word": "gawp", **header})
    return f"{line}\n".encode() + (sound * 32767).astype("<i2").tobytes()


def test_a_voice_is_enrolled_but_a_clipped_one_only_on_insisting(evening):
    assert not upload(evening, "voice", voice("Ann", 0.6))["warnings"]
    assert "clipped" in upload(evening, "voice", voice("Bob", 5))["warnings"][0]
    assert evening.view()["voices"] == ["Ann"]
    upload(evening, "voice", voice("Bob", 5, insist=True))
    evening.send("forget_voice", name="Ann")
    assert evening.view()["voices"] == ["Bob"]


def test_a_calibration_needs_a_picture_and_outlives_a_restart(evening):
    with pytest.raises(GawpError, match="no picture"):
        upload(evening, "calibrate", b"")
    upload(evening, "frame", jpeg())
    evening.session.referee_thread.image = looping_game((640, 360)).frame(0)
    assert "15 cards" in upload(evening, "calibrate", b"")["learnt"][0]
    evening.restart()
    assert evening.session.profile.aspect == pytest.approx(1.5, abs=0.1)


def test_the_page_has_the_manuals_drawing_of_where_to_put_the_camera():
    repository = Path(__file__).parents[3]
    on_page = repository / "vision/gawp/web/table/static/setup.svg"
    assert on_page.read_text() == (repository / "docs/images/setup.svg").read_text()


def test_the_page_adds_a_desktop_launcher(evening, monkeypatch, tmp_path):
    monkeypatch.setattr(_launchers, "_places", lambda _: [tmp_path / "Gawp"])
    assert evening.send("add_launcher") is None
    assert "play" in (tmp_path / "Gawp").read_text()

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

import gawp
from gawp.capture._video import open_source
from gawp.cli._app import run
from gawp.cli.photos._scan import EXAMPLE
from gawp.reading._profile import Profile
from gawp.reading._reader import read_table
from gawp.referee._view import CardView, View
from gawp.replay._marks import TakeMark, outline_of
from gawp.replay._mistakes import save_misread
from gawp.replay._recorder import ReplayBuffer
from gawp.replay._replay import load_replay
from gawp.replay._spans import Span, first_frame
from gawp.replay._teacher import CorrectionLearner
from gawp.store._evidence import evidence_folder, replay_path
from tests.review.scripted import picture, time_of

NAME = "0123456789abcdef"


@pytest.fixture
def recorder():
    recorder = ReplayBuffer()
    yield recorder
    recorder.close()


def roll(recorder, start, end):
    for frame in range(5 * start, 5 * end):
        recorder.add(frame / 5, picture(frame / 5), View())


def settle(recorder):
    recorder.afterwards(lambda: None).result()


def test_a_clip_has_the_seconds_round_the_call_with_those_that_came_after_it(recorder, monkeypatch):
    monkeypatch.setattr("gawp.replay._recorder.AFTER_SECONDS", 60)  # how long it waits for them
    roll(recorder, 0, 20)
    recorder.keep(replay_path(NAME, 1), Span(1, began=18, called=19.8))
    roll(recorder, 20, 22)
    settle(recorder)
    times = [frame.t for frame in load_replay(replay_path(NAME, 1)).frames]
    assert (times[0], times[-1]) == (15, 20.8)
    with open_source(str(replay_path(NAME, 1).with_suffix(".mp4"))) as clip:
        assert [time_of(frame.image) for frame in clip] == pytest.approx(times)


def test_the_buffer_is_bounded_in_time_and_in_bytes(recorder, monkeypatch):
    roll(recorder, 0, 42)
    recorder.keep(replay_path(NAME, 1), Span(1, began=3, called=5))
    recorder.keep(replay_path(NAME, 2), Span(2, began=15, called=17))
    monkeypatch.setattr("gawp.replay._recorder.BUFFER_BYTES", 5000)
    roll(recorder, 42, 43)
    recorder.keep(replay_path(NAME, 3), Span(3, began=30, called=32))
    settle(recorder)
    assert [load_replay(replay_path(NAME, move)) is not None for move in (1, 2, 3)] == [False, True, False]


def test_clips_stay_within_the_cap_on_evidence(recorder, monkeypatch):
    monkeypatch.setattr("gawp.store._evidence.CAP_BYTES", 9000)
    roll(recorder, 0, 30)
    for move in range(5):
        recorder.keep(replay_path(NAME, move), Span(move, began=5 * move + 3, called=5 * move + 5))
        settle(recorder)
    assert sum(file.stat().st_size for file in evidence_folder().iterdir()) <= 9000
    assert load_replay(replay_path(NAME, 0)) is None
    assert load_replay(replay_path(NAME, 4)) is not None


def test_a_disk_that_cannot_be_written_costs_only_the_replay(recorder, caplog):
    evidence_folder().parent.mkdir(parents=True)
    evidence_folder().touch()
    roll(recorder, 0, 8)
    recorder.keep(replay_path(NAME, 1), Span(1, began=3, called=5))
    settle(recorder)
    assert "cannot write the video" in caplog.text


@pytest.mark.parametrize(("busy", "start"), [((0, 0), 17), ((16, 19), 14.5), ((2, 19), 17)])
def test_a_clip_begins_with_the_table_at_rest_if_it_lately_was(busy, start):
    frames = [View(busy=busy[0] <= t < busy[1], t=t) for t in np.arange(0, 23, 0.25)]
    assert first_frame(frames, Span(1, began=20, called=21)) == pytest.approx(start, abs=0.05)


@pytest.fixture(scope="module")
def example():
    """The example photo, and a view of it."""
    table = gawp.scan(EXAMPLE)
    cards = tuple(CardView(seen.id, seen.id, seen.card, seen.corners) for seen in table.cards)
    return cv2.imread(str(EXAMPLE)), View(table.width, table.height, cards)


def another_middle(card):
    outer, middle, inner = card.colours
    return gawp.Card(outer + "RYB".replace(middle, "")[0] + inner)


def test_a_corrected_card_is_saved_with_the_picture_in_which_it_lay(recorder, example, capsys):
    image, view = example
    true = another_middle(view.cards[0].card)
    corrected = replace(view, cards=(replace(view.cards[0], card=true, corrected=True), *view.cards[1:]))
    recorder.add(0, image // 2, replace(corrected, busy=True))
    recorder.add(1, image, corrected)
    recorder.add(2, image // 3, replace(view, cards=view.cards[1:]))  # It has been taken since.
    mistake = save_misread(recorder.corrected)
    assert np.abs(cv2.imread(str(mistake.picture)) - image.astype(int)).mean() < 2
    assert json.loads((mistake.folder / "mistake.json").read_text())["cards"][0]["colours"] == true.colours
    run(["eval", str(mistake.folder), "--json"])
    figures = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (figures["cards"], figures["right"]) == (15, 14)


@pytest.mark.parametrize("where", ["table", "take"])
def test_a_correction_changes_how_that_card_is_read_until_it_is_undone(recorder, example, where):
    image, view = example
    first, second = view.cards[:2]
    true, told = another_middle(first.card), []
    teacher = CorrectionLearner(recorder, lambda: None, told.append)
    for t in range(0, 7, 2):
        recorder.add(t, image, view)
    if where == "table":
        teacher.card_corrected(first.key, true)
        teacher.card_corrected(first.key, None)
    else:
        take = TakeMark(5, (outline_of(first.corners), outline_of(second.corners)), view.faces[:2])
        recorder.keep(replay_path(NAME, 1), Span(1, 4, 5, take))
        teacher.take_corrected(replay_path(NAME, 1), [second.card.colours, true.colours])
        teacher.take_corrected(replay_path(NAME, 1), ())
    settle(recorder)
    taught, undone = told
    assert read_table(image, Profile(lessons=taught)).cards[0].card == true
    assert undone == ()

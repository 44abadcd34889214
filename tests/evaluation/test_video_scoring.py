"""The figures of a video, from scripted events."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gawp import Card, GawpError, SeenCard, Table
from gawp.common._points import SIDES
from gawp.evaluation._sidecars import parse_sidecar
from gawp.evaluation._video_cases import score_events
from gawp.evaluation._video_scoring import VideoScore
from gawp.evaluation._video_sidecars import VideoSidecar, draft_video_sidecar
from gawp.referee._events import MissedEvent, NoMatchEvent, TableEvent, TakeEvent
from gawp.rules.terms._moves import Turn

PAIR, OTHER_PAIR, NO_PAIR = ["RYY", "YBB"], ["RRR", "YYY"], ["RYY", "YRR"]
TAKE = {"reach": 2, "t": 4, "cards": PAIR, "valid": True, "seat": "left"}


def call(t=4.2, cards=PAIR, valid=True, seat="left", direction=None, **more):
    return TakeEvent(
        t=t,
        cards=tuple(card and Card(card) for card in cards),
        valid=valid,
        why="",
        direction=SIDES.get(seat) if direction is None else direction,
        **more,
    )


def table(t, faces):
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    return TableEvent(
        t, Table(9, 9, tuple(SeenCard(k, Card(face), corners, 1) for k, face in enumerate(faces, 1)))
    )


def figures(events, **truth):
    score = score_events(events, VideoSidecar.model_validate({"takes": [TAKE], **truth}))
    return {name: count for name, count in score.figures.items() if count and name not in ("games", "takes")}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([call(cards=PAIR[::-1])], {"right": 1, "prompt": 1, "seat_right": 1}),
        ([call(t=4.6)], {"right": 1, "seat_right": 1}),
        ([call(seat=None)], {"right": 1, "prompt": 1, "no_player": 1}),
        ([call(seat="top")], {"right": 1, "prompt": 1, "wrong_player": 1, "misjudged": 1}),
        ([call(valid=False)], {"wrong": 1, "misjudged": 1}),
        ([call(cards=OTHER_PAIR)], {"wrong": 1, "misjudged": 1}),
        ([call(cards=[*PAIR, "BBB"])], {"wrong": 1, "misjudged": 1}),
        ([call(valid=None, cards=["RYY", None])], {"unsure": 1}),
        ([], {"missed": 1}),
        ([call(t=7.1)], {"missed": 1, "ghost": 1, "sure_ghost": 1, "misjudged": 1}),
        ([call(t=1.9, valid=None)], {"missed": 1, "ghost": 1}),
    ],
)
def test_each_outcome_of_a_take(events, expected):
    assert figures(events) == expected


def test_a_missed_take_does_not_claim_the_next_ones_call():
    second = {"reach": 4.5, "t": 6, "cards": OTHER_PAIR, "seat": "top", "kind": "back_to_back"}
    truth = VideoSidecar.model_validate({"takes": [TAKE | {"kind": "race"}, second]})
    score = score_events([call(6.1, OTHER_PAIR, seat="top")], truth)
    assert (score.kinds["race"]["missed"], score.kinds["back_to_back"]["right"]) == (1, 1)
    assert [(fault.outcome, fault.start, fault.end) for fault in score.faults] == [("missed", 2, 4)]


@pytest.mark.parametrize(
    ("events", "expected"),
    [([call(valid=None)], {"asked": 1}), ([call()], {"awarded": 1, "misjudged": 1}), ([], {"uncalled": 1})],
)
def test_a_shared_match_must_be_asked_about(events, expected):
    assert figures(events, takes=[], contested=[{"reach": 2, "t": 4}]) == {"contested": 1, **expected}


@pytest.mark.parametrize(
    ("direction", "outcome"), [(50, "seat_right"), (66, "no_player"), (80, "wrong_player")]
)
@pytest.mark.parametrize(
    "seating",
    [{"seats": [0, 45, 90.0, "Left"]}, {"seats": ["top", "Ann", "right"], "bearings": {"Ann": 45}}],
)
def test_a_direction_names_the_seat_that_it_clearly_points_to(direction, outcome, seating):
    take = TAKE | {"seat": seating["seats"][1]}
    assert outcome in figures([call(seat="right", direction=direction)], takes=[take], **seating)


def test_what_nobody_knows_is_not_held_against_the_referee():
    take = {"reach": 2, "t": 4, "cards": ["ryy", None], "seat": None, "remark": "from a saved mistake"}
    assert figures([call()], takes=[take]) == {"right": 1, "prompt": 1}
    assert "wrong" in figures([call(cards=OTHER_PAIR)], takes=[take])


def test_the_verdict_follows_from_the_cards_if_it_is_not_given():
    take = {"reach": 2, "t": 4, "cards": NO_PAIR}
    assert "right" in figures([call(cards=NO_PAIR, valid=False)], takes=[take])
    assert "wrong" in figures([call(cards=NO_PAIR, valid=True)], takes=[take])


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (MissedEvent(11, (1, 2)), {"stalls_called": 1}),
        (MissedEvent(5, (1, 2)), {"stalls_called": 1, "false_calls": 1}),
        (MissedEvent(11, (1, 3)), {"stalls_called": 1, "false_calls": 1}),
        (NoMatchEvent(11), {"false_calls": 1}),
        (MissedEvent(14, (1, 2)), {}),
    ],
)
def test_calls_about_the_table(said, expected):
    faces = [*PAIR, "BBB"]
    truth = {"stalls": [{"from": 0, "to": 13, "match": True}], "layouts": [{"t": 0, "cards": faces}]}
    always = {"stalls": 1, "final_tables": 1, "final_table_right": 1}
    assert figures([table(1, faces), said], takes=[], **truth) == always | expected
    assert "final_table_right" not in figures([table(1, PAIR), said], takes=[], **truth)


def test_scores_are_kept_as_the_game_keeps_them():
    takes = [TAKE, {"reach": 8, "t": 9, "cards": NO_PAIR, "seat": "left"}]
    events = [
        table(1, [*PAIR, *NO_PAIR, *OTHER_PAIR]),
        call(direction=270),
        call(9, NO_PAIR, False, direction=270),
    ]
    assert figures(events, takes=takes, seats=["left", "right"])["exact"] == 1
    assert figures(events[:2], takes=takes, seats=["left", "right"])["off_unasked"] == 1


def test_a_turned_card_must_be_seen_on_its_own_pile():
    turns = [{"reach": k, "t": k + 1, "card": "RYB", "pile": k} for k in range(2)]
    score = VideoScore(
        VideoSidecar.model_validate({"game": "sudden_death", "seats": [0, 180], "takes": [], "turns": turns})
    )
    score.judge_turns([Turn(t=1, pile=0, card="RYB"), Turn(t=2, pile=0, card="RYB")])
    assert (score.figures["turns"], score.figures["turns_right"]) == (2, 1)


def test_a_draft_agrees_with_the_calls_that_it_was_made_from():
    calls = [
        call(reached=3),
        call(9, NO_PAIR, False, "top"),
        call(15, valid=None, seat=None, doubt="contested"),
    ]
    truth = parse_sidecar(draft_video_sidecar(calls, threes=False), VideoSidecar)
    score = score_events(calls, truth)
    assert (truth.checked, score.faults, score.figures["seat_right"], score.figures["asked"]) == (
        False,
        [],
        2,
        1,
    )


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"cards": []}, 'needs "takes"'),
        ([], 'expected {"takes"'),
        ({"takes": [TAKE, TAKE | {"cards": ["RYG"]}]}, "take 2 in the list, cards: "),
        ({"takes": [TAKE | {"t": 1}]}, "take 1 in the list: t, 1, is before reach, 2"),
        ({"takes": [TAKE | {"seat": "sofa"}]}, "'sofa' is not a seat"),
        ({"takes": [], "seats": ["top", 360]}, "same direction"),
        ({"takes": [], "game": "snap"}, "game: "),
        ({"game": "sudden_death", "seats": ["top"], "scores": {"top": 1}}, "Sudden Death needs 2 to 6"),
        ({"seats": ["top", "left"], "scores": {"top": 1}}, "one for each of the seats"),
        ({"takes": [], "version": 2}, "newer Gawp"),
    ],
)
def test_a_faulty_sidecar_is_explained(document, cause):
    with pytest.raises(GawpError) as error:
        parse_sidecar(json.dumps(document), VideoSidecar)
    assert cause in str(error.value)


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.sampled_from(["top", "RYB", "basic", "7", ""]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from([*TAKE, "top"]), values),
    max_leaves=8,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(list(VideoSidecar.model_fields)), VALUES, max_size=2))
def test_any_sidecar_is_scored_or_refused(fields):
    with suppress(GawpError):
        truth = parse_sidecar(json.dumps({"takes": [TAKE], "seats": ["left", "top"], **fields}), VideoSidecar)
        assert score_events([call(direction=270)], truth).figures["games"] == 1

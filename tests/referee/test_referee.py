"""The whole referee, on short rendered games."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from gawp.referee._events import MissedEvent, NoticeEvent, TableEvent, TakeEvent, event_to_json
from gawp.referee._referee import RefereeCore
from gawp.referee._seating import edge_at
from synthetic.videos.games import Game, Room
from synthetic.videos.grid_games import RARITIES, TAKES, UPSETS, Players
from synthetic.videos.rooms import HARDSHIPS

ROOM = Room(size=(640, 400), fps=10, fill=0.66, flicker=0.02, drift=0.1)


def start(seed=0, threes=False, **room):
    game = Game(seed, replace(ROOM, **room), threes=threes)
    return game, Players(game, seed)


def watch(game, alter=lambda t, image: image, referee=None, times=None):
    referee = referee or RefereeCore(game.threes)
    game.wait(1)
    events = []
    for t in times or game.times():
        if referee.wants(t):
            events += referee.update(t, alter(t, game.frame(t)))
    return events + referee.finish()


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def assert_followed(game, events, within=0.5):
    truth, takes = game.truth(), only(TakeEvent, events)
    said = [(Counter(map(str, take.cards)), take.valid, take.seat) for take in takes]
    assert said == [(Counter(take["cards"]), take["valid"], take["seat"]) for take in truth["takes"]]
    for take, true in zip(takes, truth["takes"], strict=True):
        assert true["reach"] <= take.reached < take.t <= true["t"] + within
    last = only(TableEvent, events)[-1].table
    assert sorted(str(seen.card) for seen in last.cards) == truth["layouts"][-1]["cards"]


@pytest.mark.parametrize("episode", [*sorted(set(TAKES) - {"close_race"}), "too_many"])
def test_each_kind_of_take(episode):
    game, players = start()
    getattr(players, episode)()
    # Another hand may hide a place for a while after the taker has gone, and a knocked card is read again.
    assert_followed(
        game,
        watch(game),
        within=2 if episode in ("instant_refill", "past_a_hand", "race", "scatter") else 0.5,
    )


def test_a_close_race_for_neighbours_goes_to_the_winner_or_is_asked_about_between_the_two():
    game, _ = start(fps=15)
    game.race([6, 7], "left", rival="top", late=0.3, linger=1)
    (take,) = only(TakeEvent, watch(game))
    assert sorted(map(str, take.cards)) == sorted(game.truth()["takes"][0]["cards"])
    assert ({take.seat} if take.seat else set(map(edge_at, take.claimants))) in ({"left"}, {"left", "top"})


@pytest.mark.parametrize(
    "hardship", ["dark hands on dark wood", "hunting focus", "hand-held camera", "black bars"]
)
def test_a_hand_that_only_lies_on_cards_takes_none_and_the_take_after_it_has_its_seat(hardship):
    game, _ = start(60, **HARDSHIPS[hardship])
    game.feint(6, "left", seconds=1.5)
    game.wait(1)
    game.slap([3, 12], "top")
    assert_followed(game, watch(game), within=1)


def test_a_camera_that_will_not_keep_still_is_complained_of_once():
    game, _ = start(61)
    game.wait(10)

    def sway(t, image):
        return np.roll(image, round(25 * np.sin(1.3 * t)), axis=1)

    events = watch(game, sway)
    assert [notice.code for notice in only(NoticeEvent, events)] == ["moved", "shaky"]
    assert not only(TakeEvent, events)


@pytest.mark.parametrize("episode", [*UPSETS, *RARITIES[1:]])
def test_each_upset_is_no_take_and_play_goes_on(episode):
    game, players = start(20)
    getattr(players, episode)()
    game.wait(0.6)
    players.wrong_take()
    events = watch(game)
    assert_followed(game, events)
    notices = {"bump": ["moved"], "covered_lens": ["blind", "resumed"], "new_deal": ["swept"]}
    assert [notice.code for notice in only(NoticeEvent, events)] == notices.get(episode, [])
    assert len(only(MissedEvent, events)) == (episode == "stall")


@pytest.mark.parametrize(
    "room",
    [
        {"fps": 30},
        {"camouflage": True, "tremble": 0},
        {"shake": 0.4, "noise": 4},
        {"surface": "checked", "tilt": 45},
        {"surface": "dark", "exposure": 0.6, "flicker": 0.05},
    ],
    ids=str,
)
def test_hard_rooms(room):
    game, players = start(40, threes=True, **room)
    game.hover(7, "left", seconds=2)
    game.wait(0.5)
    players.snatch()
    assert_followed(game, watch(game), within=1)


def test_cards_keep_their_keys_through_everything_but_a_take():
    game, players = start(41)
    referee = RefereeCore()
    watch(game, referee=referee)
    before, seen = referee.view.cards, len(game.times())
    for upset in (players.nudge, players.bump, players.lamp, players.hover, players.covered_lens):
        upset()
        game.wait(0.8)
    watch(game, referee=referee, times=game.times()[seen:])
    assert [(card.key, card.card) for card in referee.view.cards] == [(c.key, c.card) for c in before]
    assert not referee.view.busy


def test_a_take_that_bumps_the_camera():
    game, _ = start(42)
    game.wait(0.7)
    game.bump()
    game.wait(-0.7)
    game.take([1, 13], "right")
    assert_followed(game, watch(game), within=1)


def test_a_sleeve_that_fills_the_picture_belongs_to_the_near_side():
    game, _ = start(43)
    game.take([11, 13], "bottom")
    (take,) = game.truth()["takes"]

    def sleeve(t, image):
        if take["reach"] < t < take["t"]:
            half = 300 if min(t - take["reach"], take["t"] - t) < 0.25 else 150
            image[:, 320 - half : 320 + half] = (60, 58, 58)
        return image

    assert_followed(game, watch(game, sleeve))


@pytest.mark.parametrize(
    "fault",
    [
        lambda t, image: image * 0 if 1.5 < t < 3 else image,
        lambda t, image: cv2.resize(image, (960, 600)) if t > 1.5 else image,
        lambda t, image: image[:, 50:-50] if t > 1.5 else image,
        lambda t, image: image[:1, :1] if 1.5 < t < 2.5 else image,
        lambda t, image: (
            np.random.default_rng(int(t * 10)).integers(0, 256, image.shape, np.uint8)
            if 1.5 < t < 2.5
            else image
        ),
    ],
    ids=["black", "larger", "cropped", "one pixel", "noise"],
)
def test_play_goes_on_after_a_faulty_picture(fault):
    game, players = start(44)
    game.wait(2.5)
    players.snatch()
    assert_followed(game, watch(game, fault))


@pytest.mark.parametrize("seat", ["left", "right"])
def test_an_arm_that_starts_inside_the_picture_has_a_seat(seat):
    game, _ = start(50, flicker=0, drift=0)
    game.take([1, 8], seat)
    room = game.frame(0)

    def seated(t, image):
        image[:, :50], image[:, -50:] = room[:, :50], room[:, -50:]
        return image

    assert_followed(game, watch(game, seated))


def test_a_card_in_the_middle_of_a_tight_grid():
    game = Game(52, replace(ROOM, fill=0.85), threes=True, gap=0.06)
    Players(game, 52)
    game.take([7, 12, 0], "left")
    assert_followed(game, watch(game))


def test_a_stain_under_a_card_does_not_hide_its_going():
    game, _ = start(51)
    spot = game.corners(7).mean(axis=0).astype(int).tolist()
    game.take([7, 4], "right")
    lifted = game.timeline.cards[7].end + 0.3
    assert_followed(
        game, watch(game, lambda t, image: cv2.circle(image, spot, 16 * (t > lifted), (20, 90, 20), -1))
    )


def test_a_take_on_a_cloth_whose_colour_drifts():
    game, _ = start(53, surface=None, table_colour=(90, 130, 20), flicker=0, drift=0)
    game.wait(2)
    game.take([2, 11], "bottom")

    def drift(t, image):
        cloth = np.abs(image - np.median(image[::8, ::8], axis=(0, 1))).max(axis=2, keepdims=True) < 30
        return (image * np.where(cloth, (1 + t / 12, 1 - t / 30, 1), 1)).clip(0, 255).astype(np.uint8)

    assert_followed(game, watch(game, drift))


def test_without_hands_each_take_comes_out_as_a_question_with_its_cards():
    game, players = start(54)
    for episode in (players.snatch, players.slide, players.wrong_take):
        episode()
        game.wait(1)
    takes = only(TakeEvent, watch(game, referee=RefereeCore(hands=False)))
    true = [(sorted(take["cards"]), None) for take in game.truth()["takes"]]
    assert [(sorted(map(str, take.cards)), take.valid) for take in takes] == true


def test_cards_that_the_dealer_slides_or_moves_to_other_places_are_not_taken():
    game, _ = start(55)
    game.take([5, 6], "left")
    game.wait(1)
    game.rearrange({14: 5, 13: 6}, "top")
    game.nudge(9, "top", distance=0.7)
    game.wait(5)
    assert_followed(game, watch(game))


def zoomed(image, factor):
    height, width = image.shape[:2]
    return cv2.warpAffine(image, cv2.getRotationMatrix2D((width / 2, height / 2), 0, factor), (width, height))


@pytest.mark.parametrize(
    ("effect", "codes"),
    [
        (lambda t, image: zoomed(image, np.interp(t, (1, 3), (1, 1.25))), ["framing"]),
        (lambda t, image: zoomed(image, np.interp(t, (1, 6), (1, 2.4))), ["framing", "cropped"]),
        (lambda t, image: cv2.GaussianBlur(image, (0, 0), 6), ["blurred"]),
    ],
    ids=["auto-framing", "tight auto-framing", "background blur"],
)
def test_a_cameras_own_effects_are_named_and_take_no_card(effect, codes):
    game, _ = start(56)
    game.wait(9)
    events = watch(game, effect)
    assert [notice.code for notice in only(NoticeEvent, events)] == codes
    assert "Studio Effects" in only(NoticeEvent, events)[0].message
    assert not only(TakeEvent, events)


def test_a_take_during_a_frozen_stream_is_unsure():
    game, _ = start(45)
    game.take([0, 1])
    game.wait(3)
    (true,) = game.truth()["takes"]
    events = watch(game, times=[t for t in game.times() if not true["reach"] <= t <= true["t"]])
    (take,) = only(TakeEvent, events)
    assert (Counter(map(str, take.cards)), take.valid) == (Counter(true["cards"]), None)


def test_a_game_that_begins_with_a_hand_on_the_cards():
    game, players = start(46)
    game.hover(7, "bottom", seconds=1.5)
    game.wait(4)
    players.snatch()
    game.wait(1)
    assert_followed(game, watch(game, times=[t for t in game.times() if t > 2.3]))


def test_the_last_cards_of_a_game():
    game = Game(47, ROOM)
    game.lay({0: "RYB", 7: "YBR", 8: "RRR", 14: "YYY"})
    for slots in ([0, 7], [8, 14]):
        game.wait(1.5)
        game.take(slots, "top")
    assert_followed(game, watch(game))


def test_evidence_shows_the_cards_and_then_their_absence():
    game = Game(48, ROOM)
    game.lay(["BBB", *["RYB", "YYR"] * 6, "BRB", "RRR"])
    game.wait(1)
    x, y = game.corners(0).mean(axis=0).astype(int)
    game.take([0, 14], "right")
    (take,) = only(TakeEvent, watch(game))
    pictures = take.evidence.before, take.evidence.after
    before, after = (cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[y, x] for jpeg in pictures)
    assert before[0] > 2 * int(before[2])
    assert after[0] < after[2]


def test_a_recording_replays_to_the_same_events_whether_or_not_frames_are_skipped():
    game, players = start(49)
    players.wrong_take()
    game.wait(1)
    frames, skipping, every = list(game.frames()), RefereeCore(), RefereeCore()
    events = [event for t, image in frames if skipping.wants(t) for event in skipping.update(t, image)]
    assert len(events) > 2
    again = [event for t, image in frames for event in every.update(t, image)]
    assert list(map(event_to_json, again)) == list(map(event_to_json, events))


def test_a_game_is_seen_alike_wherever_in_a_video_it_lies():
    game, players = start(fps=15)
    players.race()
    game.wait(2)
    frames = [(t, game.frame(t)) for t in game.times()]

    def seen_from(origin):
        referee, seen = RefereeCore(), []
        for t, image in frames:
            events = referee.update(origin + t, image)
            assert all(event.t == origin + t for event in events)
            seen.append((len(events), referee.seen.hands, [place.corners for place in referee.seen.places]))
        return seen

    assert seen_from(275.8) == seen_from(0)

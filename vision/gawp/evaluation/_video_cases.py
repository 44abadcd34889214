"""One labelled video, from its files to its score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gawp.capture import VIDEO_SUFFIXES, open_source
from gawp.common import GawpError
from gawp.evaluation._sidecars import load_sidecar, sidecar_of
from gawp.evaluation._video_scoring import MISSED_AFTER, CalledTake, VideoScore
from gawp.evaluation._video_sidecars import VideoSidecar
from gawp.play import Scorer
from gawp.reading import Profile
from gawp.referee import RefereeCore, RefereeEvent, Seating, TakeEvent, follow, make_referee
from gawp.rules import Game, Settings, Turn


@dataclass(frozen=True, slots=True)
class VideoCase:
    video: Path
    score: VideoScore


def videos_in(folder: Path) -> list[Path]:
    """Return the videos in the folder and below it, hidden files aside."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES and path.is_file())
    return sorted(
        path for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def run_video_case(video: Path, profile: Profile | None, hands: bool = True) -> VideoCase | GawpError:
    """Referee one labelled video, and score it.

    The error is returned, since one bad file must not end the batch.
    """
    try:
        truth = load_sidecar(sidecar_of(video), VideoSidecar)
        referee = referee_for(truth, profile, hands)
        return VideoCase(video, score_events(list(events_of(video, referee)), truth))
    except GawpError as error:
        return error


def referee_for(truth: VideoSidecar, profile: Profile | None = None, hands: bool = True) -> RefereeCore:
    return make_referee(_settings(truth), None, profile, _seats(truth), MISSED_AFTER, hands)


def events_of(video: Path, referee: RefereeCore) -> Iterator[RefereeEvent]:
    with open_source(str(video.absolute())) as source:
        for step in follow(source, referee):
            yield from step.events


def score_events(events: Sequence[RefereeEvent], truth: VideoSidecar) -> VideoScore:
    """Score the referee's events against the labels.

    In a pile game a verdict depends on whose the piles are, so there it is the game's that is judged.
    """
    score, seats = VideoScore(truth), truth.seats if truth.seats_everybody else []
    scorer = Scorer.begin(_settings(truth), _seats(truth))
    scorer.see(events)
    game = scorer.game
    if truth.rules.piles:
        score.judge_takes(_rulings(game, seats))
        score.judge_turns([line.move for line in scorer.sheet.lines() if isinstance(line.move, Turn)])
    else:
        score.judge_takes([_verdict(event, truth) for event in events if isinstance(event, TakeEvent)])
        score.judge_table_calls(events)
    if seats:
        scores = dict(zip(seats, game.state.board.scores, strict=True))
        score.judge_scores(scores, len(game.questions), game.over)
    score.faults.sort(key=lambda fault: (fault.end == fault.start, fault.start))
    return score


def _settings(truth: VideoSidecar) -> Settings:
    """Return the settings of the labelled game.

    If it is not known who played, there is room for as many as the game allows.
    """
    count = len(truth.seats) if truth.seats_everybody else truth.rules.players[1]
    players = tuple(f"Player {number + 1}" for number in range(count))
    try:
        return Settings(game=truth.title, players=players, deck_size=truth.deck)
    except ValueError:
        raise GawpError(f"{truth.rules.title} cannot be played with a deck of {truth.deck}") from None


def _seats(truth: VideoSidecar) -> list[float]:
    return [truth.bearing(seat) for seat in truth.seats] if truth.seats_everybody else []


def _verdict(take: TakeEvent, truth: VideoSidecar) -> CalledTake:
    seat = take.seat if take.direction is None or not truth.seats else _seat_towards(take.direction, truth)
    cards = tuple(card.colours if card else None for card in take.cards)
    return CalledTake(round(take.t, 3), cards, take.valid, seat)


def _seat_towards(direction: float, truth: VideoSidecar) -> str | None:
    players = Seating.of([truth.bearing(seat) for seat in truth.seats]).towards(direction)
    return truth.seats[players[0]] if len(players) == 1 else None


def _rulings(game: Game, seats: Sequence[str]) -> list[CalledTake]:
    verdicts = {"right": True, "wrong": False, "unsure": None}
    names: dict[int | None, str] = dict(enumerate(seats))
    return [
        CalledTake(call.t, call.cards, verdicts[call.kind], names.get(call.player))
        for call in game.verdicts.values()
        if call.kind in verdicts
    ]

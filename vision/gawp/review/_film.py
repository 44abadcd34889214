"""A video, watched and scored game by game. Each game gets a new referee, as if it were filmed alone."""

import gc
import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, TypeAlias

from gawp.capture import open_source, refuse_photo
from gawp.common import GawpError, clock
from gawp.reading import Profile
from gawp.referee import Area, follow
from gawp.review._endings import GameEnd
from gawp.review._footage import Footage, Progress, RefereedFrame, Sounds
from gawp.review._recognition import GameRecogniser
from gawp.review._scoring import Review, score
from gawp.review._terms import ReviewSettings
from gawp.rules import GAMES, GameName

Hear: TypeAlias = Callable[[float], Sounds]  # gives the sounds up to a time that it has not yet given

_EARLIEST_YEAR = 1990


class WhichGameError(GawpError):
    """People must say which game a video shows. `likely` is the best guess."""

    def __init__(self, message: str, likely: GameName) -> None:
        super().__init__(message)
        self.likely = likely


class _Ending(NamedTuple):
    next_game: float | None = None  # when it begins; None at the end of the video
    other_game: GameName | None = None  # this one, if it was watched under the wrong rules


@dataclass(frozen=True)
class Film:
    """A video, and how to watch it."""

    video: Path
    name: str  # as people know it
    terms: ReviewSettings
    start: float = 0.0
    end: float = math.inf
    area: Area | None = None
    profile: Profile | None = None
    listen: Callable[[], Hear] | None = None  # begins its sound track afresh

    def reviews(self, spools: ExitStack, progress: Progress) -> Iterator[Review]:
        """Yield each game that has a call or, if none has, one without. `spools` keeps their footage."""
        refuse_photo(str(self.video.absolute()))
        start: float | None = self.start
        found, game = False, self.terms.game or "basic"
        while start is not None:
            follows_piles = found and GAMES[game].piles
            review, start = self._next_game(game, start, spools, progress)
            gc.collect()  # PyAV's decoders are cycles, and each holds on to some 10 MB of frames
            game = review.game.settings.game
            if review.moments or (start is None and not found):
                self._check_piles(review, follows_piles)
                found = True
                yield review

    def _next_game(
        self, game: GameName, start: float, spools: ExitStack, progress: Progress
    ) -> tuple[Review, float | None]:
        """Return the game that begins then, and when the next does. `game` is the first guess at it."""
        tried = set()
        while True:
            tried.add(game)
            terms = self.terms.of(game)
            footage, ending = self._watch(terms, start, spools, progress)
            if (other := ending.other_game) is None:
                return score(footage, terms), ending.next_game
            if self.terms.game or other in tried:
                which = f"the game from {clock(start)}" if start else "this"
                said, seen = GAMES[game].title, GAMES[other].title
                raise WhichGameError(f"{self.name}: {which} looks like {seen}, and not {said}.", other)
            game = other

    def _check_piles(self, review: Review, follows_piles: bool) -> None:
        """Raise a WhichGameError if this may be another game on piles.

        The games on piles look alike, so Sudden Death is assumed only where nothing speaks for another.
        """
        if self.terms.game or not review.game.settings.rules.piles:
            return
        if any(player.name == "others" for player in review.players):
            raise WhichGameError(
                f"{self.name}: this is a game on piles, and I saw one player.", "solitaire_2"
            )
        if follows_piles:
            raise WhichGameError(
                f"{self.name}: the piles begin again at {clock(review.footage.start)}. "
                "That may be a new game of Sudden Death, or a new round of the extended game.",
                "sudden_death",
            )

    def _watch(
        self, terms: ReviewSettings, start: float, spools: ExitStack, progress: Progress
    ) -> tuple[Footage, _Ending]:
        path, faults = str(self.video.absolute()), list[str]()
        referee, hear = terms.referee(self.area, self.profile), self.listen() if self.listen else None
        recogniser, looked = GameRecogniser(terms.game or "basic"), False
        with open_source(path, lambda alert: faults.append(alert.message), start=start) as source:
            spool = spools.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            frame_seconds = 1 / source.fps if source.fps else 0.0
            footage = Footage(
                self.video, _believable(source.created), frame_seconds, spool, start, start, faults
            )
            end = GameEnd(footage, terms)
            for frame, events, last in follow(source, referee, until=self.end):
                view = referee.view
                sounds = [sound for sound in hear(frame.t) if sound[0].t >= start] if hear else ()
                if events or not last:
                    footage.add(RefereedFrame(view, sounds, events))
                looked = True
                progress("Refereeing", frame.t, source.duration)
                recogniser.see(view, events)
                following = end.next_game(frame, events)
                if other := recogniser.other_game(last or following is not None, bool(self.terms.game)):
                    return footage, _Ending(other_game=other)
                if following is not None and following > start:
                    footage.stop_before(following)
                    return footage, _Ending(following)
        if not looked:
            cause = f"it ends before {clock(start)}" if start else "no frame of it can be read"
            raise GawpError(f"{self.name}: {cause}")
        return footage, _Ending()


def _believable(created: datetime | None) -> datetime:
    """Return the video's date, or the present if that cannot be true.

    A camera whose clock was never set, or a file that has lost its date, says 1970 or some such year.
    """
    now = datetime.now().astimezone()
    return created.astimezone() if created and _EARLIEST_YEAR <= created.year <= now.year + 1 else now

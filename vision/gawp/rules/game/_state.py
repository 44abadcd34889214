"""The whole state of a game at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from gawp.rules.boards import Board
from gawp.rules.game._hints import THE_MATCH, Hint
from gawp.rules.terms import Call, CardsTaken, Face, Settings

# Sound and picture are timed apart, and a hand hides a card just before it touches it.
TIMING_SLACK_SECONDS = 0.4
# How long a shout holds the floor beyond the time to reach, by whether a hand is at the cards. A take is
# announced only once the hand has gone again. If the camera has not said, a usual take is allowed for.
_GRACE_SECONDS = {False: TIMING_SLACK_SECONDS, None: 2.5, True: 5.0}


@dataclass(frozen=True, slots=True)
class OpenShout:
    """A shout that no take has answered yet."""

    id: int
    at: float
    player: int | None
    showing: tuple[Face, ...]
    upheld: bool | None  # people's answer to the penalty
    by_voice: bool = False
    later: tuple[int, ...] = ()  # the players who were heard to shout after it
    lapsed: bool = False


@dataclass(frozen=True, slots=True)
class State:
    """Times are in seconds of play: the moves' clock, less the pauses."""

    board: Board
    listening: bool
    now: float = 0.0
    paused: bool = False
    paused_for: float = 0.0
    started: float | None = None
    ended: float | None = None
    cut_short: bool = False
    fragment: bool = False  # it ended with a video that does not show the whole of it
    result_kept: bool = False  # open questions do not hold up the result
    blind: bool = False
    shouts: tuple[OpenShout, ...] = ()
    bursts: tuple[float, ...] = ()  # since the last take, and recent enough to serve the next
    reaching: bool | None = None  # a hand is at the cards, as last told during a shout
    last_take: float | None = None
    last_win: float | None = None
    unshouted: tuple[int, CardsTaken] | None = None  # the last take, if a shout heard late may yet save it
    questions: tuple[Call, ...] = ()  # the takes that wait for a ruling
    doubted: Call | None = None  # the last take, if putting its cards back would answer its question
    since: Mapping[Face, float] = field(default_factory=dict)  # when each face now showing appeared
    scored_at: Mapping[int, float] = field(default_factory=dict)  # when each player last won cards
    hint: Hint | None = None

    @property
    def settings(self) -> Settings:
        return self.board.settings

    @property
    def in_play(self) -> bool:
        return not self.paused and self.ended is None

    @property
    def seconds(self) -> float:
        """What the game's clock shows."""
        if self.started is None:
            return 0.0
        return max(0.0, (self.now if self.ended is None else self.ended) - self.started)

    @property
    def lock(self) -> OpenShout | None:
        """The shout that keeps everybody else off the cards."""
        standing = [shout for shout in self.shouts if shout.player is not None and not shout.lapsed]
        return standing[-1] if standing else None

    def lapses_at(self, shout: OpenShout) -> float:
        return shout.at + self.settings.reach_seconds + _GRACE_SECONDS[self.reaching]

    def keeps_floor(self, shout: OpenShout, at: float) -> bool:
        """Return whether a shout made at that time comes too late, and is only noted."""
        watched = self.reaching is not None
        return at <= (self.lapses_at(shout) if watched else shout.at + self.settings.reach_seconds)

    def available_since(self, faces: tuple[Face, ...]) -> float:
        """Return the time from when these cards were there for the taking."""
        times = [self.started, self.last_take, *(self.since.get(face, self.now) for face in faces)]
        return max((time for time in times if time is not None), default=self.now)

    @property
    def oldest_match(self) -> tuple[str, ...] | None:
        showing = self.board.showing
        matches = [tuple(showing[at] or "" for at in match) for match in self.board.matches]
        return min(matches, key=self.available_since, default=None)

    @property
    def hint_due(self) -> float | None:
        delay = self.settings.hint_after
        if delay is None or self.started is None or self.lock or self.blind:
            return None
        if self.hint:
            return self.hint.at + self.settings.hint_step if self.hint.step < THE_MATCH else None
        match = self.oldest_match
        return self.available_since(match) + delay if match else None

    @property
    def due(self) -> float | None:
        """When, on the moves' clock, something will next happen by itself."""
        times = [self.lapses_at(shout) for shout in self.shouts if not shout.lapsed] + [self.hint_due]
        due = min((time for time in times if time is not None), default=None)
        return due + self.paused_for if due is not None and self.in_play else None

    @property
    def winners(self) -> list[int]:
        """Nobody, in a fragment of a game or while a question is open."""
        return [] if self.fragment or (self.questions and not self.result_kept) else self.leaders

    @property
    def leaders(self) -> list[int]:
        """Those with the most cards, unless nobody has any."""
        scores = self.board.scores
        best = max(scores[player] for player in self.settings.playing)
        if not best and not self.settings.rules.alone:
            return []
        level = sorted(player for player in self.settings.playing if scores[player] == best)
        if self.settings.ties == "first":
            return [min(level, key=lambda player: self.scored_at.get(player, 0.0))]
        return level


Step: TypeAlias = tuple[State, list[Call]]

"""An evening at the table: sights, sounds and taps become moves, which are logged and then announced."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import ValidationError

from gawp._errors import GawpError
from gawp.play._scoresheet import Played, Scoresheet
from gawp.play._translation import Translator
from gawp.reading._look import Look
from gawp.referee._choice import make_referee
from gawp.referee._events import Event, Notice, Shout, TableSettled, Take
from gawp.referee._referee import Referee
from gawp.rules import _moves as moves
from gawp.rules._cards import Card
from gawp.rules._game import Game
from gawp.rules._settings import Settings, next_game
from gawp.store._evidence import save_evidence
from gawp.store._log import Log, damaged
from gawp.store._profiles import load_profile
from gawp.web._room import Client, Room
from gawp.web.table._clock import Clock
from gawp.web.table._corrections import Corrections
from gawp.web.table._ears import Ears
from gawp.web.table._feeds import BrowserFeed, SourceFeed
from gawp.web.table._lookout import Lookout
from gawp.web.table._setup import Setup

_SETUP_KEY = "setup 1"  # the number is the version of its format
# An older game is another evening's: the page opens at the set-up, and offers to go back to it.
_SAME_EVENING_SECONDS = 6 * 3600
_CLEAR_SECONDS = 1.0  # with no card in sight, after which the table is bare and not just being read anew
_PREVIEW = Settings(game="solitaire_1", players=("Player",))  # whose referee watches during the set-up


class Session:
    """Lives on the server's loop. `view` says what each page is shown."""

    def __init__(
        self,
        log: Log,
        view: Callable[["Session", Client], object],
        source: str | None = None,
        profile: str | None = None,
        setup: Setup | None = None,
    ) -> None:
        self.room = Room(log, lambda client: view(self, client))
        self.sheet = Scoresheet(log)
        self.setup = setup or _recall_setup(log, self.sheet)
        self.profile = load_profile(profile) if profile else _recall_profile(self.setup)
        self.clock = Clock(self.sheet.game.time if self.sheet.game else 0.0)
        self.ears = Ears(self.clock)
        self.notice: Notice | None = None  # the referee's last word on its own sight
        self.save_fault: str | None = None
        self.clearing = False  # the game waits for cards that are no part of it to be picked up
        self._cards_seen = 0.0
        self._unsaved: deque[Played] = deque()
        self._layout: moves.Layout | None = None
        self._corrections = Corrections(log)
        self._first_sight = True  # the referee has yet to announce a table
        feed = SourceFeed(self.clock, source, lambda: self.in_play) if source else BrowserFeed(self.clock)
        self.lookout = Lookout(feed, self.room, self._new_referee(), self.see)

    @property
    def game(self) -> Game | None:
        """The game on the page: none during the set-up."""
        return self.sheet.game if self.setup.playing else None

    @property
    def in_play(self) -> bool:
        game = self.game
        return game is not None and game.state.in_play

    def change(self, setup: Setup) -> None:
        self.room.log.remember(_SETUP_KEY, setup.model_dump(mode="json"))
        before, self.setup = self.setup, setup
        self._translator.seat(self._translator.settings, setup.seats_of(self._translator.settings.players))
        if setup.area != before.area:
            self.lookout.order(lambda referee: referee.set_area(setup.area))

    def start(self) -> None:
        settings = self.setup.settings().model_copy(update={"shouts_in_use": self._listening})
        clearing = self._cards_in_the_way(settings)
        self.sheet.begin(settings)
        self._unsaved.clear()
        self.lookout.feed.rewind()
        self.change(self.setup.changed(playing=True))
        self._change_game(clearing)

    def leave_game(self) -> None:
        """For the set-up. After a finished game the deal passes on."""
        game, dealer = self.game, self.setup.dealer
        if game and game.over and self.lookout.feed.kind != "recording":  # which shows the same deal again
            dealer = game.settings.players[next_game(game.settings).dealer]
        elif self.in_play:
            self.play(moves.Pause(t=self.clock.now()))
        self.change(self.setup.changed(playing=False, dealer=dealer))
        self._change_game()

    def return_to_game(self) -> None:
        if self.sheet.game is not None and not self.setup.playing:
            self.change(self.setup.changed(playing=True))
            self.play(moves.Resume(t=self.clock.now()))
            self._change_game()

    def look_afresh(self) -> None:
        self.clearing = False
        self.lookout.replace_referee(self._new_referee())

    def use_profile(self, name: str | None) -> None:
        self.profile = load_profile(name)
        self.change(self.setup.changed(profile=name))
        self.look_afresh()

    def play(self, move: moves.Move, evidence: str | None = None) -> None:
        if self.game is None:
            raise GawpError("No game is being played.")
        self._unsaved.append(Played(move=move, evidence=evidence))
        self._save()

    def rule(self, move: moves.Move) -> None:
        """A move that people make on the page."""
        self.play(move)
        if isinstance(move, moves.Take):
            self._restate_layout()

    def correct(self, key: int, card: Card) -> None:
        """Overrule the camera on a card that lies on the table."""
        self.lookout.order(lambda referee: referee.correct(key, card))

    def undo(self, number: int, undone: bool) -> None:
        """Or bring back, with `undone` False."""
        self.sheet.set_undone(number, undone)
        self._restate_layout()

    def see(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, Notice):
                self.notice = event
            elif isinstance(event, TableSettled):
                self._follow_corrections()
            if self.game is None or self.clearing:
                continue
            for move in self._translator.moves(event):
                if isinstance(move, moves.Layout):
                    self._layout = move
                if isinstance(move, moves.Take) and isinstance(event, Take):
                    self._see_take(event, move)
                elif not self.game.over:
                    self.play(move)

    def hear(self, sound: bytes) -> None:
        for shout, sure in self.ears.hear(sound):
            if self.in_play:
                self._hear_burst(shout, sure)

    def tick(self) -> None:
        """Do whatever has fallen due."""
        self._save()
        game, now = self.game, self.clock.now()
        if game is None or game.over or self._unsaved:
            return
        if self.lookout.view.cards:
            self._cards_seen = now
        elif self.clearing and now - self._cards_seen >= _CLEAR_SECONDS:
            self.look_afresh()
        if game.state.listening != self._listening:
            self.play(moves.Listening(t=now, on=self._listening))
        if game.due is not None and game.due <= now:
            self.play(moves.Tick(t=now))

    @property
    def _listening(self) -> bool:
        return self.ears.open or self.setup.keys or any(self.room.phones().values())

    def _cards_in_the_way(self, settings: Settings) -> bool:
        """Piles start on a bare table. A grid may be dealt already, but not be the last game's leftovers."""
        feed, last = self.lookout.feed, self.sheet.game
        lying = Counter(self.lookout.view.faces)
        if not lying or feed.silent or feed.kind == "recording":
            return False
        played_out = last is not None and last.over and not last.state.cut_short
        return settings.rules.piles or (
            last is not None and played_out and lying == Counter(last.state.board.showing)
        )

    @property
    def _settings(self) -> Settings:
        return self.game.settings if self.game else _PREVIEW

    def _new_referee(self) -> Referee:
        self._translate_afresh()
        self.notice, self._first_sight = None, True
        return make_referee(self._settings, area=self.setup.area, profile=self.profile)

    def _translate_afresh(self) -> None:
        self._translator = Translator(self._settings, self.setup.seats_of(self._settings.players))
        self._layout = None

    def _change_game(self, clearing: bool = False) -> None:
        """A grid that the page shows stays known, so that the game has its cards from the first moment."""
        feed, rules = self.lookout.feed, self._settings.rules
        if rules.piles or self._translator.settings.rules.piles or feed.silent or feed.kind == "recording":
            self.look_afresh()
        else:
            self._translate_afresh()
            self.lookout.order(lambda referee: referee.begin_game(threes=rules.match_size == 3))
            if self.lookout.view.cards and not clearing:
                self._layout = moves.Layout(t=self.clock.now(), cards=self.lookout.view.faces)
                self._restate_layout()
        self.clearing, self._cards_seen = clearing, self.clock.now()

    def _follow_corrections(self) -> None:
        view = self.lookout.view
        if self._first_sight and not view.cards:
            return
        owed = self._corrections.owed(view) if self._first_sight else {}
        self._first_sight = False
        for key, card in owed.items():
            self.correct(key, card)
        if not owed:
            self._corrections.keep(view)

    def _restate_layout(self) -> None:
        """People's word may have moved cards in the game that have not moved on the table."""
        if self._layout and self.game and not self.game.over:
            self.play(self._layout.model_copy(update={"t": self.clock.now()}))

    def _hear_burst(self, shout: Shout, sure: bool) -> None:
        if sure:
            self.see([shout])
            self.room.refresh()
        else:  # It counts only if a take follows.
            self.play(moves.Burst(t=shout.t))

    def _see_take(self, take: Take, move: moves.Take) -> None:
        if not self.in_play:
            return
        evidence = None
        with suppress(GawpError):  # A verdict is worth more than its pictures.
            evidence = save_evidence(take.evidence) if take.evidence else None
        self.play(move.model_copy(update={"heard": move.heard or self._could_not_hear(move)}), evidence)

    def _could_not_hear(self, take: moves.Take) -> bool:
        """Nobody loses a match for a shout made while the page was speaking, or for having no buzzer."""
        settings = self._translator.settings
        if self.ears.open:
            return self.ears.last_deaf >= (take.reached or take.t) - settings.reach_seconds
        name = "" if take.player is None else settings.players[take.player]
        return not self.setup.keys and not self.room.phones().get(name)

    def _save(self) -> None:
        """On a full disk moves wait here, and are announced once there is room for them."""
        while self._unsaved:
            try:
                calls = self.sheet.play(self._unsaved[0])
            except GawpError as error:
                self.save_fault = str(error)
                return
            self._unsaved.popleft()
            if calls:
                self.room.tell({"type": "calls", "calls": [call.to_json() for call in calls]})
        self.save_fault = None


def _recall_setup(log: Log, sheet: Scoresheet) -> Setup:
    try:
        setup = Setup.model_validate(log.recall(_SETUP_KEY) or {})
    except ValidationError:
        raise damaged(log.path, "the set-up cannot be read") from None
    return setup.changed(playing=setup.playing and time.time() - sheet.last_played < _SAME_EVENING_SECONDS)


def _recall_profile(setup: Setup) -> Look | None:
    """The page's own calibration. The reader needs none, so one that has been deleted is done without."""
    with suppress(GawpError):
        return load_profile(setup.profile)
    return None

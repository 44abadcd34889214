"""An evening at the table: which game is on, and what camera, microphone and people tell its scorer."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import methodcaller

from pydantic import ValidationError

from gawp.common import GawpError, centre
from gawp.hearing import Claim
from gawp.play import RULINGS, Position, Scorer, Scoresheet
from gawp.reading import MOST_LESSONS, Lesson, Profile
from gawp.referee import NoticeEvent, RefereeCore, RefereeEvent, Seat, TableEvent, make_referee
from gawp.replay import CorrectionLearner
from gawp.rules import Call, Card, Game, Settings, moves, next_game
from gawp.store import Log, damaged, load_profile, save_profile
from gawp.web import Client, Room
from gawp.web.archive import Archive, OpenGames
from gawp.web.table._clock import Clock
from gawp.web.table._corrections import Corrections
from gawp.web.table._disputes import Dispute
from gawp.web.table._feeds import BrowserFeed, SourceFeed
from gawp.web.table._listener import PageListener
from gawp.web.table._referee_thread import RefereeThread
from gawp.web.table._setup import Setup
from gawp.web.table._trouble import Notices

_SETUP_KEY = "setup 1"  # the number is the version of its format
# An older game is another evening's: the page opens at the set-up, and offers to go back to it.
_SAME_EVENING_SECONDS = 6 * 3600
_CLEAR_SECONDS = 1.0  # with no card in sight, after which the table is bare and not just being read anew
_PREVIEW = Settings(game="solitaire_1", players=("Player",))  # whose referee watches during the set-up


class TableSession:
    """Lives on the server's loop. `view` says what each page is shown."""

    def __init__(
        self,
        log: Log,
        view: Callable[["TableSession", Client], object],
        source: str | None = None,
        profile: str | None = None,
        setup: Setup | None = None,
    ) -> None:
        self.room = Room(log, lambda client: view(self, client))
        self.sheet = Scoresheet(log)
        self.setup = setup or _recall_setup(log, self.sheet)
        self.profile = load_profile(profile) if profile else _recall_profile(self.setup)
        self.clock = Clock(self.sheet.game.time if self.sheet.game else 0.0)
        self.hearing = PageListener(self.clock)
        self.dispute = Dispute(log)
        self.clearing = False  # the game waits for cards that are no part of it to be picked up
        self._cards_seen = 0.0
        self._corrections = Corrections(log)
        self._video_over = False
        self._voices_follow = -1  # the revision of the scoresheet that voices were last learnt from
        self._scorer = self._new_scorer()
        feed = SourceFeed(self.clock, source, lambda: self.in_play) if source else BrowserFeed(self.clock)
        self.referee_thread = RefereeThread(feed, self.room, self._new_referee(), self.see)
        self.referee_thread.profile = self.profile
        self._teacher = CorrectionLearner(
            self.referee_thread.recorder,
            lambda: self.profile,
            lambda taught: self.room.run(partial(self._learn, taught)),
        )
        self.open_games = OpenGames(log, lambda: self._scorer if self.sheet.game else None)
        self.archive = Archive(
            self.open_games, self.sheet, self.referee_thread.recorder, self._teacher, self.leave_game
        )
        self._cue()

    @property
    def game(self) -> Game | None:
        """The game at the table: none during the set-up."""
        return self.sheet.game if self.setup.playing else None

    @property
    def scorer(self) -> Scorer | None:
        return self._scorer if self.game else None

    @property
    def looking_back(self) -> bool:
        """Whether a past game is on the page."""
        return self.open_games.opened is not None

    @property
    def shown(self) -> Scorer | None:
        """The scorer of the game on the page, which is the one that people's rulings are about."""
        return self.open_games.opened or self.scorer

    @property
    def in_play(self) -> bool:
        game = self.game
        return game is not None and game.state.in_play

    @property
    def seats(self) -> Sequence[Seat | None]:
        """Those of the players at the table."""
        return self.scorer.seats if self.scorer else ()

    @property
    def blindness(self) -> str | None:
        return self._notices.blindness(self.referee_thread)

    @property
    def advice(self) -> list[str]:
        return self._notices.advice(self.clock.now(), self.game is not None)

    def change(self, setup: Setup) -> None:
        self.room.log.remember(_SETUP_KEY, setup.model_dump(mode="json"))
        before, self.setup = self.setup, setup
        if setup.area != before.area:
            self.referee_thread.order(lambda referee: referee.set_area(setup.area))

    def open_game(self, address: str) -> None:
        """Put any saved game on the page. One that is being played waits meanwhile."""
        if self.open_games.open(address) is self.scorer:
            self.open_games.close()
        elif self.scorer and self.in_play:
            self._announce(self.scorer.rule(moves.Pause(t=self.clock.now())))

    def close_game(self) -> None:
        self.open_games.close()

    def now(self) -> float:
        """Return the time of a move that people make now. A past game's clock has stopped."""
        return self.open_games.opened.game.time if self.open_games.opened else self.clock.now()

    def start(self) -> None:
        self.close_game()
        settings = self.setup.settings().model_copy(update={"shouts_in_use": self._listening})
        clearing = self._cards_in_the_way(settings)
        was_piles = self._settings.rules.piles
        self.sheet.begin(settings, self.setup.seats_of(settings.players))
        self._scorer = self._new_scorer()
        self.change(self.setup.changed(playing=True))
        self.dispute.close()
        self._change_game(was_piles, clearing)

    def leave_game(self) -> None:
        """Go back to the set-up, which keeps the game's players and deck.

        After a finished game the deal passes.
        """
        self.close_game()
        scorer, setup = self.scorer, self.setup
        if scorer is None:
            return
        if self.in_play:
            self.rule(moves.Pause(t=self.clock.now()))
        self._announce(scorer.save_all())
        game = scorer.game
        kinds = {type(line.move) for line in self.sheet.lines()}
        if kinds & {moves.Join, moves.Leave, moves.Reseat, moves.Rename}:
            setup = setup.seated_as(game.settings, self.seats)
        if moves.DeckSize in kinds:
            setup = setup.with_rule("deck_size", game.settings.deck_size)
        if game.over and self.referee_thread.feed.kind != "recording":  # which shows the same deal again
            setup = setup.changed(dealer=game.settings.players[next_game(game.settings).dealer])
        self.change(setup.changed(playing=False))
        self._change_game(game.settings.rules.piles)

    def return_to_game(self) -> None:
        self.close_game()
        if self.sheet.game is not None and not self.setup.playing:
            self.change(self.setup.changed(playing=True))
            if not self.sheet.game.over:
                self.rule(moves.Resume(t=self.clock.now()))
            self._change_game(was_piles=False)

    def look_afresh(self) -> None:
        self.clearing = False
        self._cue()
        self.referee_thread.replace_referee(self._new_referee())

    def use_profile(self, name: str | None) -> None:
        self.profile = self.referee_thread.profile = load_profile(name)
        self.change(self.setup.changed(profile=name))
        self.look_afresh()

    @property
    def has_passing_lessons(self) -> bool:
        """Whether a correction has taught the reader something that it would forget."""
        return any(not lesson.for_good for lesson in self._lessons)

    def keep_corrections(self, name: str) -> None:
        """Save what corrections have taught, with the profile in use, under that name."""
        if not self.has_passing_lessons:
            raise GawpError("There is no new correction to keep.")
        kept = tuple(replace(lesson, centre=None) for lesson in self._lessons)[-MOST_LESSONS:]
        save_profile(name, replace(self.profile or Profile(), lessons=kept))
        self.change(self.setup.changed(profile=name))
        self._teacher.forget()
        self._use_lessons(kept)

    def rule(self, move: moves.Move) -> None:
        """Play a move that people make."""
        if self.looking_back and not isinstance(move, RULINGS):
            raise GawpError("That game is not being played.")
        self._announce(self.require_shown().rule(move))
        self._seat_referee()

    def correct(self, key: int, card: Card) -> None:
        """Overrule the camera on a card that lies on the table."""
        seen = next((seen for seen in self.referee_thread.view.cards if seen.key == key), None)
        if seen is None:
            raise GawpError("That card is no longer on the table.")
        if self.game and not self.game.over and card != seen.card:
            was, place = seen.card.colours if seen.card else None, centre(seen.corners)
            now = self.clock.now()
            self.rule(moves.Correct(t=now, place=place, was=was, card=card.colours, again=seen.corrected))
        self._tell_referee({key: card})

    def undo(self, number: int, undone: bool) -> None:
        """Undo a move, or bring it back with `undone` False."""
        scorer = self.require_shown()
        line = scorer.sheet.line(number)
        self._announce(scorer.undo(self.now(), number, undone))
        self._seat_referee()
        if isinstance(line.move, moves.Correct) and line.undone != undone and not self.looking_back:
            self._tell_referee(self._corrections.after_undo(self.referee_thread.view, line.move, undone))

    def see(self, events: Sequence[RefereeEvent]) -> None:
        for event in events:
            if isinstance(event, NoticeEvent):
                self._notices.note(event)
            elif isinstance(event, TableEvent):
                self._tell_referee(self._corrections.follow(self.referee_thread.view))
        report, video = self.referee_thread.report, self.referee_thread.feed.video
        if (scorer := self.scorer) and not self.clearing:
            scorer.position = Position(video, report.position) if video else None
            self._announce(scorer.see(events))
            if report.ended and not self._video_over:
                self._video_over = True
                self._announce(scorer.finish(self.clock.now()))

    def hear(self, sound: bytes) -> None:
        self._learn_voices()
        for shout, sure in self.hearing.hear(sound):
            if self.scorer and (calls := self.scorer.hear(shout, sure)):
                self._announce(calls)
                self.room.refresh()

    def tick(self) -> None:
        """Do whatever has fallen due."""
        scorer, now, view = self.scorer, self.clock.now(), self.referee_thread.view
        self.referee_thread.in_game = scorer is not None and not scorer.game.over
        if scorer is None:
            return
        if view.cards:
            self._cards_seen = now
        elif self.clearing and now - self._cards_seen >= _CLEAR_SECONDS:
            self.look_afresh()
        seeing = scorer.knows_table and not self.blindness
        self._announce(scorer.tick(now, view.busy and seeing, seeing, self._listening))
        self.archive.follow()

    def close(self) -> None:
        """Save what is unsaved. Raise a GawpError, with the scores to type in, if any move is lost."""
        scorer = self._scorer
        if scorer is None or not scorer.unsaved:
            return
        scorer.save()
        if scorer.unsaved and (game := self.sheet.supposing([played.move for played in scorer.unsaved])):
            held = zip(game.settings.players, game.state.board.scores, strict=True)
            scores = ", ".join(f"{name} {score}" for name, score in held if name)
            raise GawpError(
                f"The last moves were not saved. With them the scores are {scores}: "
                f"type those under More, Count the cards. {scorer.save_fault}"
            )

    def require_shown(self) -> Scorer:
        if self.shown is None:
            raise GawpError("No game is being played.")
        return self.shown

    def _learn_voices(self) -> None:
        if (scorer := self.scorer) is None or self._voices_follow == self.sheet.revision:
            return
        self._voices_follow, settings = self.sheet.revision, scorer.game.settings
        claims = [
            Claim(name, (take.reached or take.t) - settings.reach_seconds, take.t)
            for name, take in scorer.game.sure_takes()
        ]
        self.hearing.follow(self.sheet.number, [settings.players[at] for at in settings.playing], claims)

    def _announce(self, calls: Sequence[Call]) -> None:
        if calls:
            message = {"type": "calls", "calls": [call.to_json() for call in calls]}
            self.room.tell(message, lambda client: client.is_host or not self.looking_back)

    @property
    def _listening(self) -> bool:
        return self.hearing.open or self.setup.keys or any(self.room.phones().values())

    def _could_not_hear(self, take: moves.CardsTaken) -> bool:
        """Return whether the taker had no way to be heard.

        Nobody loses a match for a shout made while the page was speaking, or for having no buzzer.
        """
        settings = self._settings
        if self.hearing.open:
            return self.hearing.last_deaf >= (take.reached or take.t) - settings.reach_seconds
        name = "" if take.player is None else settings.players[take.player]
        return not self.setup.keys and not self.room.phones().get(name)

    def _cards_in_the_way(self, settings: Settings) -> bool:
        """Return whether cards must be cleared before the game begins.

        Piles start on a bare table. A grid may be dealt already, but not be the last game's leftovers.
        """
        feed, last = self.referee_thread.feed, self.sheet.game
        lying = Counter(self.referee_thread.view.faces)
        if not lying or feed.silent or feed.kind == "recording":
            return False
        played_out = last is not None and last.over and not last.state.cut_short
        return settings.rules.piles or (
            last is not None and played_out and lying == Counter(last.state.board.showing)
        )

    @property
    def _settings(self) -> Settings:
        return self.game.settings if self.game else _PREVIEW

    def _new_scorer(self) -> Scorer | None:
        if self.sheet.game is None:
            return None
        scorer = Scorer(self.sheet, self.setup.seats_of(self.sheet.game.first_settings.players))
        scorer.unheard = self._could_not_hear
        return scorer

    def _new_referee(self) -> RefereeCore:
        if self.scorer:
            self.scorer.look_afresh()
        self._notices, self._corrections.first_sight = Notices(), True
        return make_referee(self._settings, self.setup.area, self.profile, self.seats)

    def _cue(self) -> None:
        """Make a video go on from where the game on the page has got to."""
        if video := self.referee_thread.feed.video:
            self._video_over = False
            self.referee_thread.feed.cue(self.scorer.resume(video) if self.scorer else 0.0)

    def _change_game(self, was_piles: bool, clearing: bool = False) -> None:
        """Ready the referee for another game.

        A grid that the page shows stays known, so that the game has its cards from the first moment.
        """
        feed, rules, view = self.referee_thread.feed, self._settings.rules, self.referee_thread.view
        if rules.piles or was_piles or feed.silent or feed.kind == "recording":
            self.look_afresh()
        else:
            self.referee_thread.order(lambda referee: referee.begin_game(threes=rules.match_size == 3))
            self._seat_referee()
            if self.scorer:
                self.scorer.look_afresh(view.faces if view.cards and not clearing else None)
        self.clearing, self._cards_seen = clearing, self.clock.now()
        self.tick()

    def _seat_referee(self) -> None:
        """Tell it who sits where now, and what people have answered, so that it need not ask again."""
        if scorer := self.scorer:
            self.referee_thread.order(methodcaller("seat", scorer.seating, scorer.named_takers))

    def _tell_referee(self, faces: Mapping[int, Card | None]) -> None:
        for key, card in faces.items():
            self.referee_thread.order(methodcaller("correct", key, card))
            self._teacher.card_corrected(key, card)

    @property
    def _lessons(self) -> tuple[Lesson, ...]:
        return self.profile.lessons if self.profile else ()

    def _learn(self, lessons: tuple[Lesson, ...]) -> None:
        self._use_lessons((*(lesson for lesson in self._lessons if lesson.for_good), *lessons))

    def _use_lessons(self, lessons: tuple[Lesson, ...]) -> None:
        self.profile = self.referee_thread.profile = replace(self.profile or Profile(), lessons=lessons)
        self.referee_thread.order(methodcaller("use_profile", self.profile))


def _recall_setup(log: Log, sheet: Scoresheet) -> Setup:
    try:
        setup = Setup.model_validate(log.recall(_SETUP_KEY) or {})
    except ValidationError:
        raise damaged(log.path, "the set-up cannot be read") from None
    return setup.changed(playing=setup.playing and time.time() - sheet.last_played < _SAME_EVENING_SECONDS)


def _recall_profile(setup: Setup) -> Profile | None:
    """Return the page's own calibration.

    The reader needs none, so one that has been deleted is done without.
    """
    with suppress(GawpError):
        return load_profile(setup.profile)
    return None

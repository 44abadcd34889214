"""What people do with saved games, on a disk that may go wrong. Each deed checks its own outcome."""

import shutil
from contextlib import ExitStack, contextmanager, suppress
from unittest.mock import patch

from gawp import GawpError
from gawp.play._scorer import Scorer
from gawp.replay._saved import delete_game
from gawp.review._film import Film
from gawp.review._saving import cut_clips, save_reviews
from gawp.review._terms import ReviewSettings
from gawp.rules.terms._settings import Settings
from gawp.store._evidence import evidence_folder
from gawp.store._files import data_home
from gawp.store._log import Log
from tests.review.scripted import GAME, ScriptedReferee, film

PAST_GAME = 1  # its address
CASTS = (("Dev", "Eve"), ("Fay", "Gus"))
RULINGS = (
    lambda game: {"kind": "take", "player": 1, "valid": True},
    lambda game: {"kind": "amend", "target": game["calls"][0]["id"], "player": 1},
    lambda game: {"kind": "amend", "target": game["calls"][0]["id"], "cards": ["RRR", "RYB"]},
    lambda game: {"kind": "recount", "counts": [7, 3]},
    lambda game: {"kind": "rename", "player": 0, "name": "Hal"},
)


@contextmanager
def reviewed_film(folder):
    """Give the two games of one film, as reviewed with each cast, and the folder of their clips."""
    video, reviews = film(folder / "evening.mp4", 20), {}
    with ExitStack() as spools:
        for cast in CASTS:
            terms = ReviewSettings.parse("basic", None, [f"{cast[0]}=left", f"{cast[1]}=right"])
            for takes in (GAME[:1], GAME[2:3]):
                with patch("gawp.review._terms.make_referee", return_value=ScriptedReferee(takes)):
                    found = Film(video, video.name, terms).reviews(spools, lambda *_: None)
                    reviews.setdefault(cast, []).extend(found)
        cut_clips(reviews[CASTS[0]], folder / "clips", lambda *_: None)
        yield reviews, folder / "clips"


def save_a_past_game():
    scorer, referee = Scorer.begin(Settings(players=CASTS[0]), (270.0, 90.0)), ScriptedReferee(GAME[:2])
    scorer.see(referee.finish())
    with Log.open("gawp") as log:
        assert scorer.sheet.save_to(log, 1.7e9) == PAST_GAME


class SavedGames:
    def __init__(self, page, disk, reviews, clips):
        self._page, self._disk, self._reviews, self._clips = page, disk, reviews, clips
        self._ruled = set()

    def listed(self):
        """Return all that the page can be told of each saved game, by its address, but for any live one."""
        past = self._page.fetch("/archive/games")
        assert past["faults"] == []
        saved = (game for game in past["games"] if game["key"] == PAST_GAME or isinstance(game["key"], str))
        return {game["key"]: game | self._page.fetch(f"/archive/games/{game['key']}") for game in saved}

    def review(self, cast, trouble=None, after=0):
        before, clips = self.listed(), data_home() / "reviewing-clips"
        shutil.copytree(self._clips, clips, dirs_exist_ok=True)
        stored = None
        with self._disk.going_wrong(trouble, after), suppress(GawpError):
            stored = save_reviews(self._reviews[cast], clips)
        killed, now = self._come_back(), self.listed()
        if now == before and (killed or not stored):
            return
        # Both games are there, once. Each is the new review, unless people had ruled on the old.
        reviewed = now.keys() - {PAST_GAME}
        assert len(reviewed) == 2 and (not stored or reviewed == {each.address for each in stored})
        assert all(now[key] == before[key] for key in before.keys() & (self._ruled | {PAST_GAME}))
        for key in reviewed - self._ruled:
            assert key not in before and tuple(player["name"] for player in now[key]["players"]) == cast

    def rule(self, which, ruling, trouble=None, after=0):
        page, before = self._page, self.listed()
        if not before:
            return
        key = list(before)[which % len(before)]
        assert not page.deliver(page.request("open_game", game=key))
        lines = page.history()
        with self._disk.going_wrong(trouble, after):
            request = page.request("move", move=RULINGS[ruling](page.game))
            errors = page.deliver(request)
        shown, acknowledged = page.scores, page.history()
        assert len(acknowledged) == len(lines) + (not errors)
        page.deliver(request)  # The second half of a double tap, or a second try.
        assert len(page.history()) == len(lines) + 1
        if errors:
            shown, acknowledged = page.scores, page.history()
        page.deliver(page.request("close_game"))
        killed = self._come_back()
        assert not page.deliver(page.request("open_game", game=key))
        if not (killed and page.history() == lines):
            assert (page.scores, page.history()) == (shown, acknowledged)
            assert [score for _, score in self.listed()[key]["scores"]] == shown
            self._ruled.add(key)
        page.deliver(page.request("close_game"))
        assert self.listed() | {key: None} == before | {key: None}

    def delete(self, which, trouble=None, after=0):
        before, done = self.listed(), False
        if not before:
            return
        key = list(before)[which % len(before)]
        with self._disk.going_wrong(trouble if trouble != "stop" or key != PAST_GAME else None, after):
            if trouble == "stop" and key != PAST_GAME:  # Only the command can be stopped halfway.
                log, _, number = key.partition(".")
                done = delete_game(log, int(number)) is None
            else:
                done = "error" not in self._page.fetch(f"/archive/games/{key}", "DELETE")
        if done and not self._disk.was_killed:
            self._check_footage()
        killed, now = self._come_back(), self.listed()
        without = {other: game for other, game in before.items() if other != key}
        assert now == without or (now == before and (killed or not done))

    def _come_back(self):
        """Start again if the work was cut short, and check the footage. Return whether it was killed."""
        killed = self._disk.was_killed
        if self._disk.struck:
            self._page.restart(self._disk.go_back_to_the_kill if killed else None)
        self._check_footage()
        return killed

    def _check_footage(self):
        """Each reviewed game has the replay and clip of its one take, and there is nothing else."""
        reviewed = {key: game for key, game in self.listed().items() if key != PAST_GAME}
        for key, game in reviewed.items():
            take = min(call["id"] for call in game["calls"])
            assert self._page.fetch(f"/archive/replays/{key}/{take}")["frames"]
        files = sorted(file.suffix for file in evidence_folder().glob("*"))
        assert files == [".json"] * len(reviewed) + [".mp4"] * len(reviewed)

"""What `gawp watch` says of each event: a JSON line for programs, or words for people."""

from gawp.cli import one_line, print_error, print_json
from gawp.cli.photos import describe_match, show_table
from gawp.cli.sound import clock, describe_shout
from gawp.common import GawpError
from gawp.reading import Table
from gawp.referee import (
    IdleShoutEvent,
    MissedEvent,
    NoMatchEvent,
    NoticeEvent,
    RefereeEvent,
    ShoutEvent,
    TableEvent,
    TakeEvent,
    event_to_json,
)
from gawp.rules import INK_NAMES
from gawp.store import evidence_folder, save_evidence


class Commentary:
    def __init__(self, as_json: bool, threes: bool) -> None:
        self._as_json, self._threes = as_json, threes
        self._noun = "three" if threes else "pair"
        self._table = Table(0, 0, ())
        self._disk_failed = False

    def shout(self, t: float, shout: ShoutEvent, gawp: bool) -> None:
        """Announce a shout that became known at `t`. `gawp` says whether the word itself was recognised."""
        if self._as_json:
            print_json(event_to_json(ShoutEvent(t, shout.player)) | {"began": round(shout.t, 3)})
        else:
            _say(t, describe_shout(shout.player, gawp))

    def event(self, event: RefereeEvent) -> None:
        key = self._keep_evidence(event) if isinstance(event, TakeEvent) else None
        if self._as_json:
            print_json(event_to_json(event) | ({"evidence": key} if isinstance(event, TakeEvent) else {}))
            return
        match event:
            case TableEvent():
                self._table = event.table
                show_table(event.table, self._threes, f"{clock(event.t)}  The table")
            case MissedEvent():
                _say(event.t, f"You have missed a {self._noun}: {describe_match(self._table, event.match)}.")
            case NoMatchEvent():
                _say(event.t, f"There is no {self._noun}. Deal {4 if self._threes else 3} more cards.")
            case TakeEvent():
                _say(event.t, self._verdict(event))
                if key:
                    print(one_line(f"         Pictures: {evidence_folder() / key}-before.jpg and -after.jpg"))
            case IdleShoutEvent():
                who = event.shout.player or "Somebody"
                _say(event.t, f"{who} seemed to shout, and nothing was taken. A penalty, if you all agree.")
            case NoticeEvent():
                _say(event.t, event.message)

    def _verdict(self, take: TakeEvent) -> str:
        seat = f"The player at the {take.seat}" if take.seat else "Somebody"
        who = take.shout.player if take.shout and take.shout.player else seat
        if take.doubt == "contested":
            who = "Two players"
        faces = [
            "-".join(INK_NAMES[ink] for ink in card.colours) if card else "an unread card"
            for card in take.cards
        ]
        ruling = {True: f"A {self._noun}!", False: f"Not a {self._noun}.", None: "I am not sure."}[take.valid]
        return f"{ruling} {who} took {' and '.join(faces)} ({take.why})."

    def _keep_evidence(self, take: TakeEvent) -> str | None:
        """Save a take's pictures, and return their key.

        A full disk costs only the pictures, and is said once.
        """
        try:
            key = save_evidence(take.evidence) if take.evidence else None
        except GawpError as error:
            if not self._disk_failed:
                print_error(f"{error}. Going on without saving pictures.")
            self._disk_failed = True
            return None
        self._disk_failed = False
        return key


def _say(t: float, text: str) -> None:
    print(one_line(f"{clock(t)}  {text}"))

"""The smallest game that uses all of the shared server: a tally, with a buzzer and a camera."""

import sys
from pathlib import Path

from pydantic import TypeAdapter

from gawp.cli._options import Lan, NoOpen, Port
from gawp.common._messages import GawpError
from gawp.store._journal import Journal
from gawp.store._log import Log, Summary
from gawp.web._buzzer import attach_buzzer
from gawp.web._room import Message, Named, Room
from gawp.web._server import serve
from gawp.web._site import Site
from gawp.web.learn._site import LEARN

MAX_FRAME_BYTES = 500_000


class Add(Message):
    amount: int


def add(total, amount):
    if total + amount < 0:
        raise GawpError("The tally cannot go below zero.")
    return total + amount


def tally_journal(log):
    return Journal(log, TypeAdapter(int), 0, add, lambda total: Summary(game="Tally", scores={"All": total}))


def tally_site(log):
    journal = tally_journal(log)
    buzzes, frames = [], []

    def view(client):
        return {"total": journal.state, "seat": client.seat, "buzzes": buzzes, "frames": len(frames)}

    async def frame(_, data):
        frames.append(len(data))
        room.show(data)
        return {"bytes": len(data)}

    room = Room(log, view)
    room.on("add", Add, lambda _, message: journal.record(message.amount), state=lambda: journal.state)
    room.on("sit", Named, lambda client, message: room.seats.sit(client.id, message.name), phones=True)
    room.on("crash", Message, lambda *_: 1 / 0)
    room.on_upload("frame", frame, MAX_FRAME_BYTES, phones=True)
    room.on_upload("private", frame, MAX_FRAME_BYTES)
    attach_buzzer(room, lambda: buzzes[0] if buzzes else None, buzzes.append)
    return Site(room, Path(__file__).parent, camera=True, shared_routes=[LEARN])


def command(port: Port = None, no_open: NoOpen = False, lan: Lan = False):
    with Log.open("tally") as log:
        serve(tally_site(log), port=port, default_port=0, lan=lan, open_browser=not no_open)


if __name__ == "__main__":
    from gawp.cli._parser import parse_and_run

    parse_and_run({"tally": command}, ["tally", *sys.argv[1:]])

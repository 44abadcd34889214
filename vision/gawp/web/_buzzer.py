"""Who buzzed first: whoever reached the server first. No phone's clock is trusted."""

import time
from collections.abc import Callable

from gawp.common import GawpError
from gawp.web._room import Client, Message, Name, Room

# A buzz later than this was not part of the race, so its margin is of no interest.
RACE_SECONDS = 2.0


class BuzzRequest(Message):
    player: Name | None = None  # Only the host, which has a key for each player, may say.


def attach_buzzer(room: Room, holder: Callable[[], str | None], first: Callable[[str], object]) -> None:
    """Call `first` with a buzzer's name when nobody is the `holder` of the floor. Others are told who won."""
    won_at = -RACE_SECONDS

    def buzz(client: Client, message: BuzzRequest) -> None:
        nonlocal won_at
        now = time.monotonic()
        player = message.player if client.is_host else client.seat
        if player is None:
            raise GawpError("Take a seat before you buzz.")
        winner = holder()
        if winner is None:
            first(player)
            won_at = now
        elif winner != player:
            margin = f", by {max(now - won_at, 0.01):.2f} s" if now - won_at < RACE_SECONDS else ""
            room.reply(client, {"type": "notice", "message": f"{winner} was first{margin}."})

    room.on("buzz", BuzzRequest, buzz, phones=True)

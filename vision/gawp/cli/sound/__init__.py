"""`gawp listen`, and the shouts that go with a source of pictures."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.cli.sound._listen import VoicesOption, clock, describe_shout, listen_command
    from gawp.cli.sound._sources import Heard, LiveSound, SoundTrack
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["Heard", "LiveSound", "SoundTrack", "VoicesOption", "clock", "describe_shout", "listen_command"]

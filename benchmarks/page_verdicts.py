"""Whole games as the page's referee sees them: as JPEGs, at its own pace, and watched for held-up cards.

The browser and the socket are left out, so that the games need not be played in real time.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace

from gawp.capture import Frame, Wanted, decode_frame, open_source
from gawp.evaluation._sidecars import load_sidecar, sidecar_of
from gawp.evaluation._video_cases import referee_for, score_events
from gawp.evaluation._video_sidecars import VideoSidecar
from gawp.referee import RefereeEvent
from gawp.replay import as_jpeg
from gawp.web.table._clock import Clock
from gawp.web.table._feeds import BrowserFeed
from gawp.web.table._referee_thread import RefereeThread


class _FilmedFeed(BrowserFeed):
    def __init__(self, video: Path) -> None:
        super().__init__(Clock())
        self._video = video

    def frames(self, wanted: Wanted) -> Iterator[Frame]:
        with open_source(str(self._video)) as source:
            for frame in source.frames(wanted):
                jpeg = as_jpeg(frame.image)
                yield Frame(frame.t, decode_frame(jpeg), jpeg)


def measure(videos: Sequence[Path]) -> Counter[str]:
    """Return the figures that `gawp eval` gives, summed over the games."""
    return sum(map(_score, videos), Counter())


def _score(video: Path) -> Counter[str]:
    truth = load_sidecar(sidecar_of(video), VideoSidecar)
    events: list[RefereeEvent] = []
    room = SimpleNamespace(loop=None, run=lambda job: job())
    thread = RefereeThread(_FilmedFeed(video), room, referee_for(truth), events.extend)
    thread.in_game = True
    thread.watch()
    return score_events(events, truth).figures

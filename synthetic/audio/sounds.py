"""The small recordings in `fixtures/sounds`, and scenes mixed from them with no synthesiser.

`python -m synthetic.audio.sounds` makes them again, with espeak-ng and flite.
"""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np

from gawp.capture._sound import read_whole_sound
from gawp.common._arrays import Array
from gawp.hearing._spectra import RATE
from synthetic.audio.acoustics import at_level, mix, pink_noise
from synthetic.audio.speech import Speaker, shout, talk

FOLDER = Path(__file__).parents[2] / "fixtures" / "sounds"
VOICES = FOLDER / "voices"
SHOUT_DB, TALK_DB, ROOM_DB = -14, -28, -55

_PLAYERS = {"Ann": Speaker("flite", "slt", 1.15, 1), "Ben": Speaker("espeak", "en-gb+m3", 1, 1)}
_STRANGER = Speaker("flite", "rms", 1, 1)


def recording(name: str) -> Array:
    return read_whole_sound(FOLDER / f"{name}.flac", limit=10).samples


def scene(seconds: float, calls: Iterable[tuple[float, str | Array]] = (), talking: bool = True) -> Array:
    """A room in which each call, a recording's name or any sound, is made loudly at its time."""
    sound = at_level(pink_noise(seconds, np.random.default_rng(0)), ROOM_DB)
    for t in np.arange(0, seconds if talking else 0, 2.7):
        mix(sound, t, at_level(recording("talk"), TALK_DB))
    for t, call in calls:
        mix(sound, t, at_level(recording(call) if isinstance(call, str) else call, SHOUT_DB))
    return sound.astype(np.float32)


def write_evening(folder: Path) -> None:
    """Write two minutes of shouts and decoys over talk, laid out as `synthetic.audio.voices` lays one out."""
    names = "ann-gawp", "ben-stop", "ben-gawp", "ann-go", "stranger-gawp", "ann-stop", "ben-go"
    calls = [(3 + 4.1 * number, name) for number, name in enumerate(4 * names)]
    shouts = [{"t": t, "player": name.split("-")[0].title()} for t, name in calls if name.endswith("gawp")]
    write_sound(folder / "play.wav", scene(120, calls), "pcm_s16le")
    (folder / "play.json").write_text(json.dumps({"shouts": shouts, "seconds": 120}))
    shutil.copytree(VOICES, folder / "voices")


def write_sound(
    path: Path, sound: Array, codec: str = "flac", rate: int = RATE, layout: str = "mono"
) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        container.mux(_encoded(stream, sound, 0))
    return path


def add_sound_track(video: Path, sound: Array, path: Path, delay: float = 0) -> Path:
    """A copy of a video with an AAC track that starts `delay` seconds in."""
    with av.open(str(video)) as silent, av.open(str(path), "w") as container:
        pictures = container.add_stream_from_template(silent.streams.video[0])
        track = container.add_stream("aac", 44100, layout="stereo")
        for packet in silent.demux(video=0):
            if packet.dts is not None:
                packet.stream = pictures
                container.mux(packet)
        container.mux(_encoded(track, sound, delay))
    return path


def _encoded(stream: av.AudioStream, sound: Array, start: float) -> list[av.Packet]:
    frame = av.AudioFrame.from_ndarray(np.int16(np.clip(sound, -1, 1) * 32767)[None], "s16", "mono")
    frame.sample_rate, frame.pts = RATE, round(start * RATE)
    return stream.encode(frame) + stream.encode()


def main() -> None:
    random = np.random.default_rng(0)
    calls = {"stranger-gawp": (_STRANGER, "Gawp!")}
    for player, speaker in _PLAYERS.items():
        calls |= {f"voices/{player}/gawp-{number}": (speaker, "Gawp!") for number in (1, 2, 3)}
        calls |= {
            f"voices/{player}/other-1": (speaker, "No!"),
            f"voices/{player}/other-2": (speaker, "Mine!"),
        }
        calls |= {f"{player.lower()}-{word}": (speaker, f"{word}!") for word in ("gawp", "stop", "go")}
    for name, (speaker, text) in calls.items():
        write_sound(FOLDER / f"{name}.flac", at_level(shout(speaker, text, random), SHOUT_DB))
    sentence = talk(_PLAYERS["Ann"], "I thought I saw one in the corner.", random)
    write_sound(FOLDER / "talk.flac", at_level(sentence, TALK_DB))


if __name__ == "__main__":
    main()

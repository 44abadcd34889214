"""The checks of `gawp doctor`, each given as soon as it is done."""

import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np

from gawp._errors import GawpError
from gawp._invocation import command_line
from gawp.capture._cameras import list_cameras
from gawp.capture._formats import is_photo
from gawp.capture._frames import SourceAlert
from gawp.capture._microphone import Microphone, microphone_advice
from gawp.capture._photos import Photo, encode_jpeg, load_photo, photo_from_array
from gawp.capture._video import is_file, open_source
from gawp.cli._findings import Finding, judge_picture, judge_rate
from gawp.drawing._overlay import annotate
from gawp.hearing._enrolment import measure_talk
from gawp.reading._look import Look
from gawp.reading._photos import scan_photo
from gawp.store._files import write_whole
from gawp.store._home import data_home
from gawp.store._voices import load_voices

_LOOK_SECONDS = 2.5  # for a camera's exposure and focus to settle
_PATIENCE = 5.0  # seconds without a picture
_LISTEN_SECONDS = 1.0
_NOISY_DB = -25.0  # against full scale: as loud as a shout


def check_up(
    source: str | None, profile: Look | None, annotated: Path | None, sound: bool
) -> Iterator[Finding]:
    """A file that cannot be read is an error. A camera or stream that fails is a finding."""
    from_file = source is not None and is_file(source)
    if annotated and (annotated.suffix.lower() not in (".jpg", ".jpeg") or annotated.exists()):
        raise GawpError(f"--annotate {annotated}: give the name of a new .jpg file")
    cameras = [] if from_file else list_cameras()
    for camera in cameras:
        yield Finding("Camera", "note", f"{camera.number}: {camera.name}")
    try:
        photo = yield from _look(source if source is not None else str(cameras[0].number if cameras else 0))
    except GawpError as error:
        if from_file:
            raise
        yield Finding("Camera", "fix", f"{error}.")
    else:
        table = scan_photo(photo, profile)
        yield from judge_picture(photo.image, table)
        if annotated:
            write_whole(annotated, encode_jpeg(annotate(photo.image, table)))
            yield Finding("Picture", "note", f"saved as {annotated}.")
    if sound and not from_file:
        yield _microphone()
    yield from _voices()
    yield _storage()


def _look(name: str) -> Generator[Finding, None, Photo]:
    if is_file(name) and is_photo(Path(name)):
        photo = load_photo(name)
        yield Finding("Picture", "good", f"{name}: {photo.width} × {photo.height}.")
        return photo
    alerts: list[SourceAlert] = []
    times, image = [], None
    with open_source(name, alerts.append, _PATIENCE) as source:
        for frame in source:
            times.append(frame.t)
            image = frame.image
            if frame.t - times[0] > _LOOK_SECONDS:
                break
    if image is None:
        raise GawpError(f"{source.description}, but no picture came from it")
    yield Finding("Picture", "good", f"{source.description}.")
    yield from (Finding("Picture", "fix", alert.message) for alert in alerts if alert.code != "back")
    if len(times) > 1:
        yield judge_rate((len(times) - 1) / (times[-1] - times[0]))
    return photo_from_array(image)


def _microphone() -> Finding:
    try:
        with Microphone() as microphone:
            sound = microphone.record(_LISTEN_SECONDS)
    except GawpError as error:
        return Finding("Microphone", "note", f"{error}. You can play without one.")
    if not np.any(sound.samples):  # what a system gives a program that has no permission
        return Finding("Microphone", "fix", f"{microphone.name} gives only silence. {microphone_advice()}.")
    if measure_talk(sound.samples, sound.rate) > _NOISY_DB:
        return Finding(
            "Microphone", "fix", f"{microphone.name} hears loud noise. Turn it, or any music, down."
        )
    return Finding("Microphone", "good", f"{microphone.name}.")


def _voices() -> Iterator[Finding]:
    problems: list[str] = []
    players = ", ".join(voice.player for voice in load_voices(warn=problems.append))
    nobody = f"none enrolled. {command_line('listen --enrol NAME')} learns one"
    yield Finding("Voices", "note", f"{players or nobody}.")
    yield from (Finding("Voices", "fix", f"{problem}.") for problem in problems)


def _storage() -> Finding:
    home = data_home()
    try:
        existing = next(folder for folder in (home, *home.absolute().parents) if folder.exists())
        with tempfile.TemporaryFile(dir=existing, buffering=0) as file:
            file.write(b"room for a game?")
    except OSError as error:
        return Finding("Storage", "fix", f"{home}: {error.strerror}. Free some space, or set GAWP_HOME.")
    return Finding("Storage", "good", f"{home}")

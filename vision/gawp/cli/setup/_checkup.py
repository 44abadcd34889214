"""The checks of `gawp doctor`, each given as soon as it is done."""

import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np

from gawp.capture import (
    Microphone,
    Photo,
    SourceAlert,
    encode_jpeg,
    is_file,
    is_photo,
    list_cameras,
    load_photo,
    microphone_advice,
    open_source,
    photo_from_array,
)
from gawp.cli.setup._findings import CheckResult, judge_picture, judge_rate
from gawp.common import GawpError, command_line
from gawp.drawing import annotate
from gawp.hearing import measure_talk
from gawp.reading import Profile, scan_photo
from gawp.store import data_home, load_voices, write_whole

_LOOK_SECONDS = 2.5  # for a camera's exposure and focus to settle
_PATIENCE = 5.0  # seconds without a picture
_LISTEN_SECONDS = 1.0
_NOISY_DB = -25.0  # against full scale: as loud as a shout


def check_up(
    source: str | None, profile: Profile | None, annotated: Path | None, sound: bool
) -> Iterator[CheckResult]:
    """Yield the result of each check.

    A file that cannot be read is an error. A camera or stream that fails is a finding.
    """
    from_file = source is not None and is_file(source)
    if annotated and (annotated.suffix.lower() not in (".jpg", ".jpeg") or annotated.exists()):
        raise GawpError(f"--annotate {annotated}: give the name of a new .jpg file")
    cameras = [] if from_file else list_cameras()
    for camera in cameras:
        yield CheckResult("Camera", "note", f"{camera.number}: {camera.name}")
    try:
        photo = yield from _look(source if source is not None else str(cameras[0].number if cameras else 0))
    except GawpError as error:
        if from_file:
            raise
        yield CheckResult("Camera", "fix", f"{error}.")
    else:
        table = scan_photo(photo, profile)
        yield from judge_picture(photo.image, table)
        if annotated:
            write_whole(annotated, encode_jpeg(annotate(photo.image, table)))
            yield CheckResult("Picture", "note", f"saved as {annotated}.")
    if sound and not from_file:
        yield _microphone()
    yield from _voices()
    yield _storage()


def _look(name: str) -> Generator[CheckResult, None, Photo]:
    if is_file(name) and is_photo(Path(name)):
        photo = load_photo(name)
        yield CheckResult("Picture", "good", f"{name}: {photo.width} × {photo.height}.")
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
    yield CheckResult("Picture", "good", f"{source.description}.")
    yield from (CheckResult("Picture", "fix", alert.message) for alert in alerts if alert.code != "back")
    if len(times) > 1:
        yield judge_rate((len(times) - 1) / (times[-1] - times[0]))
    return photo_from_array(image)


def _microphone() -> CheckResult:
    try:
        with Microphone() as microphone:
            sound = microphone.record(_LISTEN_SECONDS)
    except GawpError as error:
        return CheckResult("Microphone", "note", f"{error}. You can play without one.")
    if not np.any(sound.samples):  # what a system gives a program that has no permission
        return CheckResult(
            "Microphone", "fix", f"{microphone.name} gives only silence. {microphone_advice()}."
        )
    if measure_talk(sound.samples, sound.rate) > _NOISY_DB:
        return CheckResult(
            "Microphone", "fix", f"{microphone.name} hears loud noise. Turn it, or any music, down."
        )
    return CheckResult("Microphone", "good", f"{microphone.name}.")


def _voices() -> Iterator[CheckResult]:
    problems: list[str] = []
    players = ", ".join(voice.player for voice in load_voices(warn=problems.append))
    nobody = f"none enrolled. {command_line('listen --enrol NAME')} learns one"
    yield CheckResult("Voices", "note", f"{players or nobody}.")
    yield from (CheckResult("Voices", "fix", f"{problem}.") for problem in problems)


def _storage() -> CheckResult:
    home = data_home()
    try:
        existing = next(folder for folder in (home, *home.absolute().parents) if folder.exists())
        with tempfile.TemporaryFile(dir=existing, buffering=0) as file:
            file.write(b"room for a game?")
    except OSError as error:
        return CheckResult("Storage", "fix", f"{home}: {error.strerror}. Free some space, or set GAWP_HOME.")
    return CheckResult("Storage", "good", f"{home}")

import os

import pytest

from gawp.referee._events import Evidence
from gawp.store._evidence import evidence_folder, evidence_path, save_evidence


def test_both_pictures_are_found_by_their_key():
    key = save_evidence(Evidence(b"one", b"two"))
    assert [evidence_path(key, side).read_bytes() for side in ("before", "after")] == [b"one", b"two"]


def test_the_oldest_go_at_the_cap_and_other_files_stay(monkeypatch):
    monkeypatch.setattr("gawp.store._evidence.CAP_BYTES", 650)
    evidence_folder().mkdir(parents=True)
    (evidence_folder() / "holiday.jpg").write_bytes(bytes(1000))
    keys = []
    for number in range(6):
        keys.append(save_evidence(Evidence(bytes([number]) * 100, bytes(100))))
        for side in ("before", "after"):
            os.utime(evidence_path(keys[-1], side), (number, number))
    assert [evidence_path(key, "before") is not None for key in keys] == [False] * 3 + [True] * 3
    assert sum(path.stat().st_size for path in evidence_folder().iterdir()) == 1000 + 600


@pytest.mark.parametrize("key", ["../secret", "0" * 16, "", "\0"])
def test_a_key_reaches_nothing_but_evidence(key):
    save_evidence(Evidence(b"one", b"two"))
    (evidence_folder().parent / "secret-before.jpg").touch()
    assert evidence_path(key, "before") is None

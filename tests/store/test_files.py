import errno
import os

import pytest

from gawp import GawpError
from gawp.store._files import read_text, write_new, write_whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_the_same_in_any_common_encoding(encoding, tmp_path):
    (tmp_path / "a").write_bytes("Zoë’s deck".encode(encoding))
    assert read_text(tmp_path / "a", 100) == "Zoë’s deck"


def test_text_over_the_limit_is_refused(tmp_path):
    (tmp_path / "a").write_text("x" * 101)
    with pytest.raises(GawpError, match="limit is 100 bytes"):
        read_text(tmp_path / "a", 100)


def test_a_new_file_never_replaces_one(tmp_path):
    write_new(tmp_path / "a", b"first")
    with pytest.raises(GawpError, match="cannot write"):
        write_new(tmp_path / "a", b"second")
    assert (tmp_path / "a").read_bytes() == b"first"


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(tmp_path / "a", b"first")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GawpError, match="No space left"):
        write_whole(tmp_path / "a", b"second")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]

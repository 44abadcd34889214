import ssl
import time
from contextlib import suppress

import pytest

from gawp.common._messages import GawpError
from gawp.web._certificate import certificate_for
from gawp.web._joining import TOKEN_SECONDS, evening_token, lan_address, likeliest_address

USELESS = [("lo", "127.0.0.1"), ("en1", "169.254.3.4")]


@pytest.mark.parametrize(
    ("adapters", "expected"),
    [
        ([("docker0", "172.17.0.1"), ("wlan0", "172.20.10.3")], "172.20.10.3"),
        ([("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"), ("Wi-Fi", "10.0.0.8")], "10.0.0.8"),
        ([("utun3", "10.8.0.2"), ("en5", "10.1.1.1"), ("en0", "192.168.1.20")], "192.168.1.20"),
        ([("Microsoft Wi-Fi Direct Virtual Adapter", "192.168.137.1")], "192.168.137.1"),
    ],
)
def test_the_home_network_is_preferred(adapters, expected):
    assert likeliest_address(USELESS + adapters) == expected


def test_no_network_and_a_mistyped_address_are_explained(monkeypatch):
    with pytest.raises(GawpError, match="no home network"):
        likeliest_address(USELESS)
    monkeypatch.setenv("GAWP_LAN_ADDRESS", "my laptop")
    with pytest.raises(GawpError, match="'my laptop', not an address"):
        lan_address()


def test_the_token_and_the_seats_last_one_evening(site):
    room = site.room
    token = evening_token(room.log, room.seats)
    room.seats.sit("phone", "Ana")
    assert len(token) >= 22
    assert (evening_token(room.log, room.seats), room.seats.names()) == (token, ["Ana"])
    room.log.remember("token", (token, time.time() - TOKEN_SECONDS - 1))
    assert evening_token(room.log, room.seats) != token
    assert room.seats.names() == []


def test_the_certificate_is_reused_until_it_is_no_good():
    path = certificate_for("127.0.0.1")
    first = path.read_bytes()
    assert certificate_for("127.0.0.1").read_bytes() == first
    path.write_bytes(first[:-200])
    assert certificate_for("127.0.0.1").read_bytes() not in (first, first[:-200])


def test_a_client_that_trusts_the_certificate_accepts_it_for_its_address_alone():
    path = certificate_for("192.168.1.20")
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(path)

    def shake_hands(address):
        """In memory: no packet is sent."""
        up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
        client = ssl.create_default_context(cafile=path).wrap_bio(down, up, server_hostname=address)
        for side in [client, serving.wrap_bio(up, down, server_side=True)] * 3:
            with suppress(ssl.SSLWantReadError):
                side.do_handshake()
        return client.getpeercert()

    assert shake_hands("192.168.1.20")["subjectAltName"] == (("IP Address", "192.168.1.20"),)
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        shake_hands("192.168.1.21")

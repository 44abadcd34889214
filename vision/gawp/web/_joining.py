"""How phones find the laptop: its address, the token and the QR codes."""

import os
import re
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address

import ifaddr
import segno

from gawp.common import GawpError
from gawp.store import Log
from gawp.web._seats import Seats

TOKEN_BYTES = 16
# A restart on the same evening keeps the token, so that phones come back by themselves. Last week's
# guests are not let in.
TOKEN_SECONDS = 12 * 3600
_PHONES_OFF_KEY = "phones off 1"  # the number is the version of its format
# Adapters of containers, virtual machines and VPNs, which no phone can reach.
VIRTUAL_ADAPTER = re.compile(
    r"^(br-|bridge|veth|virbr|u?tun|tap|wg|zt|ppp|lx[cd])|docker|vbox|vmnet|virtual|vpn|tailscale|wireguard",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Invitation:
    address: str
    token: str
    port: int
    camera_port: int | None = None

    @cached_property
    def codes(self) -> dict[str, dict[str, str] | None]:
        """The link and QR code of the phone page, and of the camera page if there is one."""
        phone = f"http://{self.address}:{self.port}/join/{self.token}/"
        camera = f"https://{self.address}:{self.camera_port}/join/{self.token}/camera"
        return {"phone": _code(phone), "camera": _code(camera) if self.camera_port else None}


def _code(url: str) -> dict[str, str]:
    return {"url": url, "qr": segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True)}


def evening_token(log: Log, seats: Seats) -> str:
    """Return the token that phones must show.

    A new evening has a new token, and no phone of the last one holds a seat.
    """
    token, used = log.recall("token") or (None, 0.0)
    if token is None or time.time() - used > TOKEN_SECONDS:
        seats.free_all()
        token = secrets.token_urlsafe(TOKEN_BYTES)
    log.remember("token", (token, time.time()))
    log.remember(_PHONES_OFF_KEY, False)
    return str(token)


def note_phones_off(log: Log) -> None:
    log.remember(_PHONES_OFF_KEY, True)


def phones_were_in_use(log: Log) -> bool:
    """Return whether phones were let in this evening, and nobody has turned them off since."""
    _, used = log.recall("token") or (None, 0.0)
    return time.time() - used <= TOKEN_SECONDS and not log.recall(_PHONES_OFF_KEY)


def lan_address() -> str:
    """Return this machine's address on the home network, from the system's own list: nothing is sent."""
    if chosen := os.environ.get("GAWP_LAN_ADDRESS"):
        try:
            return str(IPv4Address(chosen.strip()))
        except ValueError:
            raise GawpError(f"GAWP_LAN_ADDRESS is {chosen!r}, not an address like 192.168.1.20.") from None
    return likeliest_address(
        (adapter.nice_name, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    )


def likeliest_address(adapters: Iterable[tuple[str, str]]) -> str:
    """Return, of (adapter name, IPv4 address) pairs, the one that a phone on the same Wi-Fi would reach."""
    ranked = [
        (bool(VIRTUAL_ADAPTER.search(name)), not text.startswith("192.168."), text)
        for name, text in adapters
        if (address := IPv4Address(text)).is_private and not (address.is_loopback or address.is_link_local)
    ]
    if not ranked:
        raise GawpError(
            "This laptop is on no home network. Join the phones' Wi-Fi or hotspot, and try again."
        )
    return min(ranked)[-1]

"""A certificate of our own making. Browsers lend their camera only to pages served over HTTPS.

It is made in pure Python, since `cryptography` has no wheels for some laptops. That signs once, offline:
connections are the work of the `ssl` module.
"""

import hashlib
import secrets
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from asn1crypto import keys, pem, x509
from ecdsa import NIST256p, SigningKey
from ecdsa.util import sigencode_der

from gawp.common import GawpError
from gawp.store import data_home

LIFETIME = timedelta(days=365)  # Apple's devices refuse certificates that last much longer.
CLOCK_ERROR = timedelta(days=2)  # how far a phone's clock may be from ours
SERIAL_BITS = 128  # Firefox refuses a serial number that it has seen on another certificate of the same name.


def certificate_for(address: str) -> Path:
    """Return a PEM file of key and certificate. It is reused, so that each phone warns only once."""
    path = data_home() / "certificates" / f"{address}.pem"
    if not _usable(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            path.touch(mode=0o600)
            path.write_bytes(_self_signed(address))
        except OSError as error:
            raise GawpError(f"Cannot save the phone camera's certificate {path}: {error.strerror}.") from None
    return path


def _usable(path: Path) -> bool:
    with suppress(OSError, ValueError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        expiry: datetime = x509.Certificate.load(pem.unarmor(path.read_bytes())[2]).not_valid_after
        return expiry > datetime.now(UTC) + CLOCK_ERROR
    return False


def _self_signed(address: str) -> bytes:
    key = SigningKey.generate(NIST256p, hashfunc=hashlib.sha256)
    name = x509.Name.build({"common_name": "Gawp on this laptop"})
    algorithm = {"algorithm": "sha256_ecdsa"}
    start = datetime.now(UTC).replace(microsecond=0) - CLOCK_ERROR
    claims = x509.TbsCertificate(
        {
            "version": "v3",
            "serial_number": 1 + secrets.randbits(SERIAL_BITS),
            "signature": algorithm,
            "issuer": name,
            "subject": name,
            "validity": {"not_before": _time(start), "not_after": _time(start + LIFETIME)},
            "subject_public_key_info": keys.PublicKeyInfo.load(key.verifying_key.to_der()),
            "extensions": [
                {"extn_id": "subject_alt_name", "extn_value": [x509.GeneralName("ip_address", address)]},
                {"extn_id": "extended_key_usage", "extn_value": ["server_auth"]},
                {"extn_id": "basic_constraints", "extn_value": {"ca": False}, "critical": True},
            ],
        }
    )
    signature = key.sign_deterministic(claims.dump(), sigencode=sigencode_der)
    certificate = x509.Certificate(
        {"tbs_certificate": claims, "signature_algorithm": algorithm, "signature_value": signature}
    )
    return bytes(pem.armor("CERTIFICATE", certificate.dump()) + key.to_pem())


def _time(moment: datetime) -> object:
    """Return a time as a certificate holds it. X.509 spells years before 2050 with two digits."""
    return x509.Time("utc_time" if moment.year < 2050 else "general_time", moment)

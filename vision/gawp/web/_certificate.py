"""A certificate of our own making. Browsers lend their camera only to pages served over HTTPS."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from gawp._errors import GawpError
from gawp.store._home import data_home

LIFETIME = timedelta(days=365)  # Apple's devices refuse certificates that last much longer.
CLOCK_ERROR = timedelta(days=2)  # how far a phone's clock may be from ours


def certificate_for(address: str) -> Path:
    """A PEM file of key and certificate. It is reused, so that each phone warns only once."""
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
        expiry = x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc
        return expiry > datetime.now(UTC) + CLOCK_ERROR
    return False


def _self_signed(address: str) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Gawp on this laptop")])
    start = datetime.now(UTC) - CLOCK_ERROR
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(IPv4Address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private

"""DKIM signatures on our own mail."""

from base64 import b64encode
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from pbem.addresses import ascii_domain
from pbem.config import Config
from pbem.inbound.dkim import body_hash, signed_bytes
from pbem.inbound.mime import parse_headers, split_message

KEY_BITS = 2048
# Naming a field once more than it occurs keeps anyone from adding another.
_OVERSIGNED = ("from", "to", "subject", "reply-to")
_SIGNED = (
    *_OVERSIGNED,
    # Not Date and Message-ID: Amazon SES replaces both, which would break the signature.
    *("in-reply-to", "references", "auto-submitted"),
    *("list-unsubscribe", "list-unsubscribe-post"),
    *("mime-version", "content-type", "content-transfer-encoding"),
)


def new_key_pem() -> bytes:
    return rsa.generate_private_key(65537, KEY_BITS).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


class Signer:
    """Signs with the key in `config.signing`. Raises ValueError if that key is of no use."""

    def __init__(self, config: Config) -> None:
        if config.signing is None:
            raise ValueError("No signing key is set.")
        self._selector = config.signing.selector
        self._domain = ascii_domain(config.signing.domain or config.domain)
        self._key = _load_key(config.signing.key_file)

    def sign(self, content: bytes) -> bytes:
        """The finished mail, whose lines end in CRLF, with a signature on top."""
        fields = parse_headers(content).raw_fields()
        names = [name for name in _SIGNED if name in fields] + list(_OVERSIGNED)
        digest = b64encode(body_hash(split_message(content)[1], relaxed=False)).decode()
        listed = ":\r\n ".join(":".join(names[i : i + 4]) for i in range(0, len(names), 4))
        field = (
            "DKIM-Signature: v=1; a=rsa-sha256; c=relaxed/simple;\r\n"
            f" d={self._domain}; s={self._selector};\r\n h={listed};\r\n bh={digest};\r\n b="
        ).encode()
        signed = signed_bytes(fields, names, field, relaxed=True)
        value = b64encode(self._key.sign(signed, padding.PKCS1v15(), hashes.SHA256()))
        folded = b"\r\n ".join(value[i : i + 72] for i in range(0, len(value), 72))
        return field + folded + b"\r\n" + content

    def dns_record(self) -> tuple[str, str]:
        """The name and the value of the TXT record that publishes the key."""
        public = self._key.public_key().public_bytes(
            serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        name = f"{self._selector}._domainkey.{self._domain}"
        return name, f"v=DKIM1; k=rsa; p={b64encode(public).decode()}"


def _load_key(path: str) -> rsa.RSAPrivateKey:
    try:
        key = serialization.load_pem_private_key(Path(path).read_bytes(), password=None)
    except OSError as error:
        raise ValueError(f"The signing key {path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        raise ValueError(f"The signing key {path} is not an unencrypted PEM key.") from error
    if not isinstance(key, rsa.RSAPrivateKey) or key.key_size < 1024:
        raise ValueError(f"The signing key {path} must be an RSA key of 1024 bits or more.")
    return key

"""Reply keys, and the other tokens that only this server can make.

A key is `1` (its version) and then, in lower-case base32: the purpose, four numbers and 128
bits of HMAC-SHA256 over them. Keys in mailboxes must keep working, so version 1 is frozen.
"""

import base64
import hmac
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

KEY_SHAPE = re.compile(r"(?<![a-z0-9])1[a-z2-7]{34,70}(?![a-z0-9])", re.IGNORECASE)
_MESSAGE_ID = re.compile(r"<?(1[a-z2-7]{34,70})\.([a-z2-7]{8})([a-z2-7]{8})@", re.IGNORECASE)
_MAC_BYTES = 16
LOST_REVISION = -1


class Purpose(IntEnum):
    BOARD = 1
    CONFIRM = 2
    INVITE = 3
    LISTING = 4
    PLAIN = 5
    """Shows only that the player got a mail of ours."""
    QUIT_ALL = 6
    QUIT_REMINDERS = 7
    QUIT_DIGEST = 8
    PUZZLE = 20
    QUIT_PUZZLES = 21


UNSUBSCRIBING = tuple(purpose for purpose in Purpose if purpose.name.startswith("QUIT_"))


@dataclass(frozen=True)
class Key:
    """Zero stands for no player, no board or no question."""

    purpose: Purpose
    player: int = 0
    board: int = 0
    revision: int = 0
    question: int = 0


@dataclass(frozen=True)
class RetiredSecret:
    """A secret from before a restore, and the last numbers that the backup knew."""

    secret: str
    last_player: int
    last_board: int
    last_question: int


@dataclass(frozen=True)
class Keyring:
    secret: str
    retired: tuple[RetiredSecret, ...] = ()

    def renewed(
        self, secret: str, *, last_player: int, last_board: int, last_question: int
    ) -> "Keyring":
        """The keyring for a restored backup, in which no later key can mean anything else."""
        old = RetiredSecret(self.secret, last_player, last_board, last_question)
        return Keyring(secret, (old, *self.retired))

    def write(self, key: Key) -> str:
        numbers = (key.purpose, key.player, key.board, key.revision, key.question)
        return _signed(self.secret, b"".join(map(_varint, numbers)))

    def read(self, text: str) -> Key | None:
        text = text.lower()
        try:
            payload = base64.b32decode(text[1:].upper() + "=" * (-len(text[1:]) % 8))[:-_MAC_BYTES]
        except ValueError:
            return None
        if _same(text, _signed(self.secret, payload)):
            return _unpacked(payload)
        for old in self.retired:
            if _same(text, _signed(old.secret, payload)):
                return _as_far_as_known(_unpacked(payload), old)
        return None

    def find(self, places: Iterable[str]) -> Key | None:
        """The first genuine key in these addresses, message ids or subjects."""
        texts = (text for place in places for text in KEY_SHAPE.findall(place))
        return next(filter(None, map(self.read, texts)), None)

    def message_id(self, key_text: str, nonce: bytes, domain: str) -> str:
        """Signed apart from its key, so that knowing a key does not let one invent a bounce."""
        unique = _base32(nonce[:5])
        return f"<{key_text}.{unique}{_tag(self.secret, key_text + unique)[:8]}@{domain}>"

    def read_message_id(self, message_id: str) -> Key | None:
        """The key in the id of a mail that we really sent."""
        found = _MESSAGE_ID.match(message_id.lower())
        if found is None:
            return None
        key_text, unique, tag = found.groups()
        secrets = (self.secret, *(old.secret for old in self.retired))
        genuine = any(_same(tag, _tag(secret, key_text + unique)[:8]) for secret in secrets)
        return self.read(key_text) if genuine else None

    def view_token(self, board: int) -> str:
        """Lets one look at a private board, and nothing else."""
        return _view_token(self.secret, board)

    def acceptance_token(self, board: int, address: str) -> str:
        """For the button in an invitation to this address. A restore retires it."""
        return f"{_tag(self.secret, f'accept {board} {address}')}{board:09}"

    def lets_view(self, token: str, board: int) -> bool:
        secrets = (self.secret, *(old.secret for old in self.retired if board <= old.last_board))
        return any(_same(token.lower(), _view_token(secret, board)) for secret in secrets)


def _as_far_as_known(key: Key, old: RetiredSecret) -> Key | None:
    if key.player > old.last_player or key.board > old.last_board:
        return None
    question = key.question if key.question <= old.last_question else 0
    return replace(key, revision=LOST_REVISION, question=question)


def _view_token(secret: str, board: int) -> str:
    return _tag(secret, f"view {board}")[:26]


def _tag(secret: str, text: str) -> str:
    return _base32(_mac(secret, b"tag " + text.encode())[:20])


def _signed(secret: str, payload: bytes) -> str:
    return "1" + _base32(payload + _mac(secret, b"key 1 " + payload)[:_MAC_BYTES])


def _mac(secret: str, message: bytes) -> bytes:
    mac = _keyed(secret).copy()
    mac.update(message)
    return mac.digest()


@lru_cache(maxsize=8)
def _keyed(secret: str) -> hmac.HMAC:
    return hmac.new(secret.encode(), digestmod="sha256")


def _same(given: str, genuine: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, genuine)


def _base32(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _varints(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield number
            number = shift = 0


def _unpacked(payload: bytes) -> Key:
    purpose, player, board, revision, question = _varints(payload)
    return Key(Purpose(purpose), player, board, revision, question)

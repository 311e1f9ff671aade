"""What came of one attempt to send a mail, and what a relay's refusal means."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol

Stage = Literal["MAIL", "RCPT", "DATA"]


class Fate(Enum):
    SENT = auto()
    REFUSED = auto()
    """Final: the address takes no mail."""
    REJECTED = auto()
    """Final for this mail, but nothing is wrong with the address."""
    DEFERRED = auto()
    """The address takes no mail for now."""
    DELAYED = auto()
    """This mail failed for now, by no fault of its recipient."""
    BARRED = auto()
    """The relay takes nothing from us: a matter of login, sender address or quota."""
    UNREACHABLE = auto()
    """The mail was never offered."""


@dataclass(frozen=True)
class Result:
    fate: Fate
    problem: str = ""


class Destination(Protocol):
    lanes: int
    """How many mails may be on their way at once."""

    async def send(self, recipient: str, content: bytes) -> Result: ...

    async def close(self) -> None:
        """Give up idle connections. A later `send` opens new ones."""


# Enhanced status codes (RFC 3463): a bad address, or a disabled or full mailbox.
_ABOUT_THE_MAILBOX = re.compile(r"[45]\.(1\.[12346]|1\.10|2\.[12])\b")
_ABOUT_OUR_ACCOUNT = re.compile(
    r"5\.4\.5\b|(daily|hourly|sending|submission|rate)[\w -]{0,20}(quota|limit)|send ?as ?denied",
    re.IGNORECASE,
)
# Postfix, for one, keeps its complaints about us until RCPT.
_PERHAPS_ABOUT_US = re.compile(
    r"5\.1\.[78]\b|relay(ing)?\b[\w :]{0,20}(denied|not)|(not|unable)[\w ]{0,20}relay|authenticat"
    r"|sender|client host|helo|not verified|quota|too many",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\S*@\S*")


def judge(stage: Stage, code: int, text: str) -> Result:
    """Read a refusal. In doubt the mail is kept, and the player is not blamed."""
    text = " ".join(text[:400].encode(errors="replace").decode().split())
    words = _ADDRESS.sub("", text)
    final = 500 <= code < 600
    if stage == "MAIL" or code in (530, 534, 535, 538):
        fate = Fate.BARRED
    elif _ABOUT_THE_MAILBOX.match(words) and "sender" not in words.lower():
        fate = Fate.REFUSED if final else Fate.DEFERRED
    elif _ABOUT_OUR_ACCOUNT.search(words):
        fate = Fate.BARRED
    elif code == 421 or _PERHAPS_ABOUT_US.search(words):
        fate = Fate.DELAYED
    elif stage == "RCPT":
        fate = Fate.REFUSED if final else Fate.DEFERRED
    else:
        fate = Fate.REJECTED if final else Fate.DELAYED
    return Result(fate, f"the relay answered {stage} with {code} {text}")

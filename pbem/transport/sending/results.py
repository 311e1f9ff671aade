"""The result of one attempt to send a mail, and what a relay's refusal means."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol

Stage = Literal["MAIL", "RCPT", "DATA"]


class SendStatus(Enum):
    """How one attempt to send a mail ended. It decides whether the mail is tried again."""

    SENT = auto()
    BAD_RECIPIENT = auto()
    """Final: the address takes no mail."""
    BAD_CONTENT = auto()
    """Final for this mail, but nothing is wrong with the address."""
    RETRY_RECIPIENT = auto()
    """The address takes no mail for now."""
    RETRY_RELAY = auto()
    """This mail failed for now, by no fault of its recipient."""
    SENDER_BLOCKED = auto()
    """The relay takes nothing from us, because of our login, sender address or quota."""
    UNREACHABLE = auto()
    """The relay could not be reached, so the mail was never offered."""


@dataclass(frozen=True)
class Result:
    """The status of one attempt, with the reason if it failed."""

    status: SendStatus
    problem: str = ""


class Destination(Protocol):
    """Where outgoing mail goes: a relay, or local Maildirs."""

    concurrency: int
    """How many mails may be on their way at once."""

    async def send(self, recipient: str, content: bytes) -> Result: ...

    async def close(self) -> None:
        """Close idle connections. A later `send` opens new ones."""


# Enhanced status codes (RFC 3463): a bad address, or a disabled or full mailbox.
_ABOUT_THE_MAILBOX = re.compile(r"[45]\.(1\.[12346]|1\.10|2\.[12])\b")
_ABOUT_OUR_ACCOUNT = re.compile(
    r"5\.4\.5\b|(daily|hourly|sending|submission|rate)[\w -]{0,20}(quota|limit)|send ?as ?denied",
    re.IGNORECASE,
)
# Postfix, for one, reports problems with the sender only at RCPT.
_PERHAPS_ABOUT_US = re.compile(
    r"5\.1\.[78]\b|relay(ing)?\b[\w :]{0,20}(denied|not)|(not|unable)[\w ]{0,20}relay|authenticat"
    r"|sender|client host|helo|not verified|quota|too many",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\S*@\S*")


def classify_refusal(stage: Stage, code: int, text: str) -> Result:
    """An unclear refusal means that we retry, and does not count against the address."""
    text = " ".join(text[:400].encode(errors="replace").decode().split())
    words = _ADDRESS.sub("", text)
    final = 500 <= code < 600
    if stage == "MAIL" or code in (530, 534, 535, 538):
        status = SendStatus.SENDER_BLOCKED
    elif _ABOUT_THE_MAILBOX.match(words) and "sender" not in words.lower():
        status = SendStatus.BAD_RECIPIENT if final else SendStatus.RETRY_RECIPIENT
    elif _ABOUT_OUR_ACCOUNT.search(words):
        status = SendStatus.SENDER_BLOCKED
    elif code == 421 or _PERHAPS_ABOUT_US.search(words):
        status = SendStatus.RETRY_RELAY
    elif stage == "RCPT":
        status = SendStatus.BAD_RECIPIENT if final else SendStatus.RETRY_RECIPIENT
    else:
        status = SendStatus.BAD_CONTENT if final else SendStatus.RETRY_RELAY
    return Result(status, f"the relay answered {stage} with {code} {text}")

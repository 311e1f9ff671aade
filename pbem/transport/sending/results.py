"""The result of one attempt to send a mail, and what a relay's refusal means."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol

from pbem.club.failure_reasons import as_reason, names_recipient, without_addresses

Stage = Literal["MAIL", "RCPT", "DATA"]


class SendStatus(Enum):
    """How one attempt to send a mail ended."""

    SENT = auto()
    UNSENDABLE = auto()
    """No relay could be asked to take mail for this address."""
    BAD_RECIPIENT = auto()
    """The relay says that the address takes no mail."""
    BAD_CONTENT = auto()
    """The relay rejected the mail once it had seen it, and did not name the recipient."""
    RETRY_RECIPIENT = auto()
    """The address takes no mail for now."""
    RETRY_RELAY = auto()
    """This mail failed for now, by no fault of its recipient."""
    SENDER_BLOCKED = auto()
    """The relay takes nothing from us, because of our login, sender address or quota."""
    UNREACHABLE = auto()
    """The relay could not be reached, so the mail was never offered."""


THEIR_FAULT = (SendStatus.UNSENDABLE, SendStatus.BAD_RECIPIENT, SendStatus.RETRY_RECIPIENT)


@dataclass(frozen=True)
class Result:
    """The status of one attempt, with the relay's words or what else went wrong."""

    status: SendStatus
    problem: str = ""


class Destination(Protocol):
    """Where outgoing mail goes: a relay, or local Maildirs."""

    concurrency: int
    """How many mails may be on their way at once."""

    async def send(self, recipient: str, content: bytes) -> Result: ...

    async def close(self) -> None:
        """Close idle connections. A later `send` opens new ones."""


# Knowing these only spares the relay our tries for every other recipient.
_ABOUT_OUR_ACCOUNT = re.compile(
    r"5\.4\.5\b|(daily|hourly|sending|submission|rate)[\w -]{0,20}(quota|limit)|send ?as ?denied"
    r"|STOREDRV\.Submission|OutboundSpam|sending (is )?(paused|suspended)",
    re.IGNORECASE,
)


def classify_refusal(stage: Stage, code: int, text: str) -> Result:
    """A refusal that no pattern knows is tried again, and does not count against the address."""
    text, final = as_reason(text), 500 <= code < 600
    if stage == "MAIL" or code in (530, 534, 535, 538):
        status = SendStatus.SENDER_BLOCKED
    elif names_recipient(text):
        status = SendStatus.BAD_RECIPIENT if final else SendStatus.RETRY_RECIPIENT
    elif _ABOUT_OUR_ACCOUNT.search(without_addresses(text)):
        status = SendStatus.SENDER_BLOCKED
    else:
        status = SendStatus.BAD_CONTENT if final and stage == "DATA" else SendStatus.RETRY_RELAY
    return Result(status, f"the relay answered {stage} with {code} {text}")

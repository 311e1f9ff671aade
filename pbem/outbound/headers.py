"""The headers of our mail."""

from email.utils import formataddr, formatdate
from urllib.parse import quote

from pbem.addresses import ascii_domain
from pbem.config import Config
from pbem.outbound.events import Event
from pbem.outbound.view import BoardView

_LONGEST_LOCAL_PART = 64  # RFC 5321, section 4.5.3.1.1


def keyed_address(config: Config, key: str) -> str:
    """Our address with the key in it, or without where the key cannot travel there."""
    local = f"{config.address.rpartition('@')[0]}+{key}"
    fits = config.plus_addresses and len(local.encode()) <= _LONGEST_LOCAL_PART
    return f"{local}@{config.domain}" if fits else config.address


def reply_url(config: Config, key: str, subject: str, text: str) -> str:
    """Opens a reply that is already written (RFC 6068). It has no In-Reply-To to hold the key."""
    address = keyed_address(config, key)
    subject = f"Re: {subject}" if address != config.address else f"Re: {subject} {key}"
    return f"mailto:{quote(address, safe='@+')}?subject={quote(subject)}&body={quote(text)}"


def basic_headers(
    config: Config, to: str, subject: str, key: str, event: Event, now: float, *, is_answer: bool
) -> dict[str, str]:
    own = _in_ascii(config.address)
    return {
        "From": formataddr((config.name, own)) if own.isascii() else own,
        "To": _in_ascii(to),
        "Subject": subject,
        "Date": formatdate(now),
        "Reply-To": _in_ascii(keyed_address(config, key)),
        "Auto-Submitted": "auto-replied" if is_answer else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply, DR, RN, NRN",
        "X-PBeM-Event": event,
    }


def _in_ascii(address: str) -> str:
    """With its domain in Punycode, as some relays take no other. A local part has no such form."""
    local, _, domain = address.rpartition("@")
    if domain.isascii() or not local.isascii():
        return address
    return f"{local}@{ascii_domain(domain) or domain}"


def board_headers(view: BoardView) -> dict[str, str]:
    board = view.board
    headers = {
        "X-PBeM-Game": board.game,
        "X-PBeM-Board": str(board.number),
        "X-PBeM-Moves": str(board.position.placed),
    }
    if board.is_over:
        headers["X-PBeM-Result"] = view.result
    else:
        headers["X-PBeM-Turn"] = "yours" if view.seat == board.turn else "theirs"
    return headers


def thread_headers(root: str | None, parent: str | None, key_id: str) -> dict[str, str]:
    """`key_id` stands for this mail and its key after a relay has replaced our Message-ID."""
    references = dict.fromkeys(filter(None, (root, key_id, parent)))
    headers = {"References": " ".join(references)}
    if answered := parent or root:
        headers["In-Reply-To"] = answered
    return headers


def unsubscribe_headers(config: Config, key: str) -> dict[str, str]:
    address = keyed_address(config, key)
    subject = "unsubscribe" if address != config.address else f"unsubscribe%20{key}"
    by_mail = f"<mailto:{quote(address, safe='@+')}?subject={subject}>"
    if not (config.web.listen and (config.web_url or "").startswith("https://")):
        return {"List-Unsubscribe": by_mail}
    return {  # RFC 8058 allows one click over HTTPS only.
        "List-Unsubscribe": f"{by_mail}, <{config.web_url}/unsubscribe/{key}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }

"""Whose fault it is that a mail was refused or came back."""

import re

# Enhanced status codes (RFC 3463): a bad address or domain, or a disabled or full mailbox.
_ABOUT_THE_RECIPIENT = re.compile(
    r"(?<![\d.])[45]\.(1\.[12346]|1\.10|2\.[12]|4\.4)(?!\.?\d)"
    r"|5\.4\.1\b.{0,30}recipient address(es)? rejected"
    r"|5\.1\.0 .{0,12}(address|recipient) rejected|recipient address rejected\W*$"
    # The domain takes no mail. A lookup that merely failed may be our resolver's fault.
    r"|\b(null ?|no )mx\b|\bmx\b.{0,40}(no relevant answers|nxdomain|no smtp service|non-existent)"
    r"|\bhost (unknown|does not exist)"
    r"|\b(no such|unknown|invalid|unroute?able|disabled)"
    r" (user|recipient|mailbox|address|local part|domain)\b"
    r"|\b(user|recipient|mailbox|address|domain|e?mail account)\b.{0,40}"
    r"\b(unknown|not found|(does ?n[o']t|not) (exist|have an? |listed)|couldn't be found|inactive)"
    r"|\b(mailbox|inbox|user|this account) (is |has been )?(full|disabled|frozen)"
    r"|no mailbox here|over ?quota|(disk|storage) quota exceeded|out of storage|diskspace quota"
    r"|exceeded storage allocation|mailbox exceeds"
    # These are SMTP's stock words for any 550. Whatever follows them is the real cause.
    r"|\bmailbox (is )?unavailable(?![^(]*[a-z])",
    re.IGNORECASE,
)
_ABOUT_US = re.compile(
    r"(?<![\d.])[45]\.(1\.[78]|7\.(?!13\b)\d+)(?!\.?\d)"
    # Who we are.
    r"|sender|submission|\bsend(ing)?\b|your (account|mailbox|domain|ip)|mail from\b|client host"
    r"|\b(from|reply-to)\W{1,2}(address|header|domain)|envelope|return-path|\b(helo|ehlo|ptr)\b"
    # What we may do.
    r"|authenticat|password|relay(ing)? (access |not )?(denied|permitted)|dmarc|dkim|\bspf\b"
    r"|spam|polic(y|ies)|bl[oa]ck|gr[ae]ylist|reputation|abuse|open relay"
    # How much, and when.
    r"|(?<!mailbox size )limit|\brate\b|too (many|quickly)"
    r"|^(?!.*(mailbox (is )?full|\.2\.2\b|diskspace)).*try (again )?later",
    re.IGNORECASE,
)
_ADDRESS_OR_LINK = re.compile(r"\S*(@|://)\S*")
# In lower case, unlike Exchange's STOREDRV.Submission.Exception.
_HOST = re.compile(r"(?<![\w.-])([a-z0-9-]+\.)+[a-z]{2,}\b")
_KEY_LIKE = re.compile(r"[A-Za-z0-9]{20,}")
LONGEST_REASON = 400


def names_recipient(reason: str) -> bool:
    """Whatever does not plainly name the recipient is our fault, and costs a player nothing."""
    words = without_addresses(reason)
    return bool(_ABOUT_THE_RECIPIENT.search(words)) and not _ABOUT_US.search(words)


def without_addresses(reason: str) -> str:
    return _HOST.sub("host", _ADDRESS_OR_LINK.sub("recipient", reason))


def as_reason(text: str) -> str:
    """Another server's words as one short and printable line, without the keys that it quotes."""
    line = " ".join(text.split())[:LONGEST_REASON]
    return _KEY_LIKE.sub(_hide_key, "".join(c if c.isprintable() else "?" for c in line))


def _hide_key(word: re.Match[str]) -> str:
    """Unlike a server's own long ids, keys are in one case."""
    return "…" if word[0].islower() or word[0].isupper() else word[0]

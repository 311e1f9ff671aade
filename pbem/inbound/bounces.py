"""Recognises a report of final failure, and finds its reason and the mail that it is about."""

import re

from pbem.club.failure_reasons import as_reason
from pbem.inbound.header_values import addresses_in, message_ids_in
from pbem.inbound.mime import Part

MOST_IDS = 50
_MOST_PARTS = 20
_READ_OF_EACH_PART = 64 * 1024

DAEMON = re.compile(
    r"daemon|mail(?:er)?[-_. ]?d[ae]{1,2}mon|post[-_.]?master\d*"
    r"|mail[-_.]?delivery(?:[-_.]?(?:sub)?system)?|mdaemon|microsoftexchange[0-9a-f]{32}"
    r"|mailer[-_.]?daemon[-_.+].*",
    re.IGNORECASE,
)
FAILURE_SUBJECT = re.compile(
    r"\W{0,3}(?:undeliver(?:able|ed)|returned (?:e-?)?mail|failure (?:notice|delivery)"
    r"|failed delivery|mail failed|your (?:message|mail) .{0,100}could ?n[o'’]t be delivered"
    r"|(?:e?-?mail |message |permanent )?(?:delivery|system) (?:status notification|has failed"
    r"|fail(?:ed|ure)|error|problem|notification)"
    r"|(?:mail|message) (?:failure|could not be delivered|not delivered|undeliverable|rejected)"
    r"|non[- ]?delivery|unzustellbar|non remis|no se puede entregar|non recapitabile"
    r"|onbestelbaar|não (?:é possível entregar|entregue)|olevererbart|не удается доставить"
    r"|недоставленное|ваше сообщение не доставлено|配信不能|メール(?:送信)?エラー|退信"
    r"|メッセージを配信できません)",
    re.IGNORECASE,
)
DELAY_SUBJECT = re.compile(
    r"\W{0,3}(?:delivery (?:delayed|status notification \((?:delay|success|relay))|delayed mail"
    r"|(?:mail|message) (?:delivery )?delayed"
    r"|warning\W{1,4}(?:could not send|message \S+ delayed|delayed)|mail delivery warning"
    r"|successful mail delivery|mail delivery status report|zustellung verzögert)",
    re.IGNORECASE,
)
FAILURE_TEXT = re.compile(
    r"this is the (?:mail system at|qmail-send program|\w+ program at)"
    r"|following (?:address(?:\(es\)|es)?|recipients?(?:\(s\))?) (?:failed|had permanent)"
    r"|delivery (?:has failed to these|to the following recipients? (?:has )?failed)"
    r"|your (?:message|mail)\b.{0,80}(?:could ?n[o'’]t be|was ?n[o'’]t|cannot be) delivered"
    r"|did not reach (?:some or all|the following)|unable to deliver your message",
    re.IGNORECASE,
)
_FAILURE_WORDS = re.compile(
    r"\b5\d\d[ -]|\b5\.\d\.\d|fail|undeliver|not (?:be )?deliver|unable to deliver|unknown user"
    r"|user unknown|no such|does ?n[o']t exist|rejected|permanent|quota|mailbox (?:is )?full",
    re.IGNORECASE,
)
_DELAY_WORDS = re.compile(
    r"warning (?:message )?only|only a (?:temporary failure report|warning)|just a warning"
    r"|(?:not|n't) (?:need|have) to resend|has been delayed|not yet been delivered"
    r"|(?:been|be) delivered yet|will (?:be retried|retry|keep trying|continue (?:to try|trying))"
    r"|attempts will continue|still being retried|successfully delivered",
    re.IGNORECASE,
)
_ACTION = re.compile(r"^Action ?: *(\w+)", re.IGNORECASE | re.MULTILINE)
_STATUS = re.compile(r"^Status ?: *(\d\.\d+\.\d+)", re.IGNORECASE | re.MULTILINE)
_DIAGNOSIS = re.compile(r"^Diagnostic-Code ?:(?:[ \w-]{1,30};)?(.*(?:\n[ \t].*)*)", re.I | re.M)
_SERVERS_ANSWER = re.compile(r"(?<![\d.])5(?:\d\d[ -]|\.\d\.\d).*(?:\n.+){0,3}")
_RETURNED_COPY = re.compile(
    r"^\W{0,4}(?:Received|Message-ID|Return-Path|DKIM-Signature|X-PBeM-\w+):", re.I | re.M
)
_NAMED_ID = re.compile(
    r"message-id\W{0,12}?(<[^<>]{3,300}>|[\w.=+-]{1,200}@[\w.-]+)", re.IGNORECASE
)
_ANY_ID = re.compile(r"<[^<>@]{1,250}@[^<>@]{1,250}>")
_OTHER_REPORT = re.compile(r"disposition-notification|feedback-report")


def read_bounce(message: Part, subject: str) -> tuple[tuple[str, ...], str]:
    """The ids that a report of final failure names, the returned mail's first, and its reason."""
    parts = list(message.walk())[:_MOST_PARTS]
    texts = [_text_of(part) for part in parts]
    notice, fields = _own_text(parts, texts)
    if not _is_final_failure(message, subject, notice, fields):
        return (), ""
    named = [part.header("message-id") for part in parts[1:]]
    named += [found for text in texts for found in _NAMED_ID.findall(text)[:MOST_IDS]]
    named += map(message.header, ("in-reply-to", "references", "x-original-message-id"))
    named += [found for text in texts for found in _ANY_ID.findall(text)[:MOST_IDS]]
    ids = dict.fromkeys(found for value in named for found in message_ids_in(value))
    return tuple(ids)[:MOST_IDS], as_reason(_reason(notice, fields))


def _text_of(part: Part) -> str:
    if part.children or not part.media_type.startswith(("text/", "message/")):
        return ""
    text = "\n".join(part.text()[:_READ_OF_EACH_PART].splitlines()).replace("=\n", "")
    return text.replace("&lt;", "<").replace("&gt;", ">")


def _own_text(parts: list[Part], texts: list[str]) -> tuple[str, str]:
    """The report's words for people and its fields (RFC 3464), without the mail that it returns."""
    notice = ""
    for part, text in zip(parts, texts, strict=True):
        if part.media_type.endswith("delivery-status") and _ACTION.search(text):
            return notice, text
        if part.media_type in ("message/rfc822", "text/rfc822-headers"):
            break
        notice += _RETURNED_COPY.split(text, 1)[0][:8000] + "\n"
    return notice, notice


def _is_final_failure(message: Part, subject: str, notice: str, fields: str) -> bool:
    types = [message.header("content-type").lower(), *(x.media_type for x in message.children)]
    if any(map(_OTHER_REPORT.search, types)):
        return False
    if actions := _ACTION.findall(fields):
        return _has_failed(actions)
    return _is_worded_as_failure(message, subject, " ".join(notice.split()))


def _reason(notice: str, fields: str) -> str:
    """A report's boilerplate names every possible cause, so take the least that says why."""
    status = "".join(_STATUS.findall(fields)[:1])
    answers = _DIAGNOSIS.findall(fields) or _SERVERS_ANSWER.findall(notice)
    words = answers[0] if answers else notice if status in ("", "5.0.0") else ""
    return words if status in words else f"{status} {words}"


def _is_worded_as_failure(message: Part, subject: str, notice: str) -> bool:
    """For a report that has no Action field (RFC 3464)."""
    if DELAY_SUBJECT.match(subject) or _DELAY_WORDS.search(notice):
        return False
    if (
        "x-failed-recipients" in message
        or FAILURE_SUBJECT.match(subject)
        or FAILURE_TEXT.search(notice)
    ):
        return True
    authors = addresses_in(message.header("from"))
    is_daemon = not authors or DAEMON.fullmatch(authors[0].rpartition("@")[0][:100])
    return bool(is_daemon and _FAILURE_WORDS.search(notice))


def _has_failed(actions: list[str]) -> bool:
    return any(action.lower() in ("failed", "failure", "error", "expired") for action in actions)

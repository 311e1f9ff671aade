"""What mail programs and gateways put before a subject."""

import re

LONGEST_SUBJECT = 1000

_ANSWER_WORDS = (
    "re|res|ref|r|rif|aw|antw|antwort|sv|vs|vá|va|ynt|odp|ats|atb|bls|vast|odg|tl|ri|απ|σχετ|"
    "отв|ответ|на|відп|השב|תשובה|رد|پاسخ|回复|回覆|答复|答覆|返信|답장|회신|ตอบกลับ|ตอบ|trả lời|"
    "fw|fwd|wg|tr|rv|enc|i|vb|vl|doorst|pd|ilt|i̇lt|İlt|fs|trs|továbbítás|πρθ|пересл|пер|הועבר|"
    "إعادة توجيه|转发|轉寄|轉發|転送|전달|ส่งต่อ|chuyển tiếp"
)
_GATEWAY_WORDS = (
    r"(?:possible |suspected |probable |caution:? )?"
    r"(?:ext|extern[aeo]?l?|ekstern|spam\??|bulk|junk|caution|warning|suspicious|unverified|外部)"
    r"(?: (?:e-?mail|mail|sender|message))?"
)
_PREFIX = re.compile(
    rf"\s*(?:(?P<answer>(?:{_ANSWER_WORDS})\.?\s?(?:[\[(^*]?\d{{1,3}}[\])]?)?\s?[:：])"
    rf"|[\[({{<【*]+\s?{_GATEWAY_WORDS}\s?[\])}}>】*]+:?|{_GATEWAY_WORDS}\s?:"
    r"|\[[^\[\]]{1,40}\](?=\s?(?:re|aw|fwd?):))",
    re.IGNORECASE,
)
GATEWAY_TAG = re.compile(rf"[\[【]\s?{_GATEWAY_WORDS}\s?[\]】]:?\s*", re.IGNORECASE)


def split_subject(subject: str) -> tuple[str, bool]:
    """The subject proper, and whether a prefix marked it as a reply or a forward."""
    position, is_reply = 0, False
    while prefix := _PREFIX.match(subject, position, LONGEST_SUBJECT):
        position = prefix.end()
        is_reply = is_reply or bool(prefix["answer"])
    rest = subject[position:].strip()
    return rest if len(rest) <= LONGEST_SUBJECT else rest[:LONGEST_SUBJECT] + "…", is_reply

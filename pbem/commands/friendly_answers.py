"""A yes or a no as people say it: in their own language, and with friendly words around it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_YES = (
    r"yes|yeah|yep|yup|ok|okay|sure|of course|certainly|absolutely|definitely|gladly|go ahead"
    r"|(?:i )?(?:accept|agree|confirm(?:ed)?)|sounds (?:fun|good|great)|(?:i'd|i would) love to"
    r"|why not|go on(?: then)?|happy to(?: accept)?"
    r"|count me in|i'm in|let's (?:play|go|do it)"
    r"|(?:that's |that is )?(?:(?<!one )right(?! one)|correct)"
    r"|ja|jawohl|gerne?|klar|natürlich|oui|d'accord|volontiers|bien sûr|avec plaisir|s[iíì]|claro"
    r"|vale|certo|volentieri|va bene|sim|graag|gärna|kyllä|joo|tak|ano|áno|igen|da|да|так|ναι"
    r"|конечно|evet|[👍👌✅✔]"
)
_NO = (
    r"no|nope|nah|(?:i )?decline|not (?:this time|for me|interested)"
    r"|nein|non|não|nee|nej|nei|ei|nie|ne|nem|nu|нет|ні|όχι|hayır|👎"
)
_COURTESY = (
    r"please|thank you|thanks?|sorry|cheers|bitte|danke|merci|gracias|por favor|grazie|per favore"
    r"|obrigad[oa]|bedankt|dank je|tack|takk|kiitos|dziękuję|děkuji|köszönöm|спасибо|ευχαριστώ"
)
_FRIENDLY = (
    r"oh|ah|well|and|very|much|so|a lot|many|great|lovely|good|fine|cool|indeed|do|thing|that|this"
    r"|(?:that'?s|it'?s|is) the one|one|it|is|was|play|me|dear"
    r"|sehr|vielen|dank|beaucoup|muchas|mille|s'il (?:te|vous) plaît"
)
_ANSWER_WORD = re.compile(
    rf"[^\w👍👌✅✔👎]*(?:(?P<yes>{_YES})|(?P<no>{_NO})|(?P<courtesy>{_COURTESY})|{_FRIENDLY})"
    r"(?:(?<!\w)|(?![\w']))",
    re.IGNORECASE,
)
_BUT = r"but|however|although|though|unless|aber|mais|pero|però|maar|mutta|ale|но|але"
BUT = re.compile(rf"(?i)\b(?:{_BUT})\b")
BEGINS_WITH_BUT = re.compile(rf"(?i)\W*(?:{_BUT})\b")
_DOUBT = re.compile(
    rf"(?i)\b(?:{_BUT}|not|if|maybe|perhaps|later|wait|think|instead|actually|meant?|[a-z]\d\d?)\b"
)
_GREETING = re.compile(
    r"(?i)(?:hi|hello|hey|dear|hallo|bonjour|salut|hola|ciao|hej)\b[\w ]{0,20}\W*"
)


class FriendlyAnswer(NamedTuple):
    line: int
    agreed: bool
    is_clear: bool
    """Nothing beside it takes it back."""
    ends_sentence: bool
    is_courteous: bool
    rest: str
    """What its line says besides."""


def friendly_answer(prose: Mapping[int, str]) -> FriendlyAnswer | None:
    """The answer with which the text opens, if that fills a clause: "No idea" is no answer."""
    lines = [(number, text.replace("’", "'")) for number, text in prose.items() if text.strip()]
    if len(lines) > 1 and _GREETING.fullmatch(lines[0][1]):
        del lines[0]
    if not lines:
        return None
    number, text = lines[0]
    words, end = _opening_words(text[:200])
    if words.isdisjoint(("yes", "no")):
        return None
    rest = text[end:].lstrip(" ,.!;:…\u2013\u2014-") if re.search(r"\w", text[end:]) else ""
    doubts = _DOUBT.search(rest) or any(BEGINS_WITH_BUT.match(each) for _, each in lines[1:2])
    is_clear = not (doubts or words >= {"yes", "no"} or text[end:].lstrip().startswith("?"))
    ends_sentence = not rest or text[end:].lstrip()[0] in ".!"
    return FriendlyAnswer(
        number, "yes" in words, is_clear, ends_sentence, "courtesy" in words, rest
    )


def _opening_words(text: str) -> tuple[set[str | None], int]:
    """The kinds of word in the clauses that say only yes or no, and where those end."""
    kinds: list[str | None] = []
    position = end = taken = 0
    while word := _ANSWER_WORD.match(text, position):
        kinds.append(word.lastgroup)
        position, after = word.end(), text[word.end() :].lstrip()
        if not after[:1].isalnum() or BEGINS_WITH_BUT.match(after) or not word[0][-1].isalnum():
            end, taken = position, len(kinds)
    return set(kinds[:taken]), end

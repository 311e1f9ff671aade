"""Words below a command that take it back, so that we ask before we carry it out."""

import re
from collections.abc import Mapping

from pbem.commands.answers import NO
from pbem.commands.command import Command
from pbem.commands.friendly_answers import BEGINS_WITH_BUT, friendly_answer
from pbem.commands.grammar import normal

_DOUBTING = re.compile(
    r"no|not|don'?t|maybe|perhaps|wait|hang|hold|rather|instead|wrong|other|above|below|left"
    r"|further|nicht|doch|lieber|vielleicht|warte|moment|pas|plutôt|attends|mejor|espera"
    r"|anzi|aspetta|niet|toch|liever|wacht|inte|vänta"
)
_FILLER = re.compile(
    r"oh|ah|hm+|erm?|sorry|actually|and|or|i|i'm|am|do|sure|want|play|go|that|this|it|its|the|a"
    r"|one|hole|cell|square|row|column|to|next|right|on|yet|now|just|sec|second|minute|after|all"
    r"|ach|oder|eigentlich|eins|weiter|links|rechts|mal|en|fait|ou|o|of|nee"
)
_IDIOM = re.compile(
    r"(^|[,.!-] |no |actually )(no,? wait|wait no|hang on(?! to)|(wh)?oo+ps|correction"
    r"|make (it|that)\b)|(scra(tch|p)|ignore|disregard|cancel|forget) (that|this)"
    r"|\bone (more )?to the (left|right)\b"
    r"|^(erm|um+|ähm|euh)\b|on reflection|second thoughts?|changed my mind"
    r"|\bi meant? (the|one|row|column|to play)"
)
_BEGINS_WITH_OR = re.compile(r"(?i)\W*(?:or|oder|ou|oppure|eller|или)\b")


def has_second_thoughts(prose: Mapping[int, str], command: Command) -> bool:
    """Whether the prose below the command seems to take it back. A "no" does so in any language."""
    below = [text for n, text in prose.items() if text and n > min(command.lines, default=n)]
    if not below or command.spec.takes_text:
        return False
    if command.spec is NO:  # "Not now" below a no only says it again.
        return any(_IDIOM.search(normal(line).lower()) for line in below)
    answer = friendly_answer({0: below[0]})
    says_no = answer is not None and not answer.agreed
    goes_on = BEGINS_WITH_BUT.match(below[0]) or _BEGINS_WITH_OR.match(below[0])
    return says_no or bool(goes_on and command.spec.takes_turn) or any(map(takes_back, below))


def takes_back(line: str) -> bool:
    text = normal(line).lower()
    return bool(_IDIOM.search(text)) or any(map(_opens_with_doubt, re.split("[.!?]", text)))


def _opens_with_doubt(sentence: str) -> bool:
    """A clause that doubts, and has no subject of its own, can only be about the command.

    "Hold on" and "maybe not" are such clauses, while "not bad" and "hold the door" are talk.
    """
    clauses = (re.findall(r"[\w']+", clause) for clause in re.split("[,;:]| - ", sentence))
    said = [[word for word in words if not _FILLER.fullmatch(word)] for words in clauses]
    # A "no" that opens a longer sentence may answer the opponent, so the next clause decides.
    opening = next((words for words in said if words not in ([], ["no"])), None)
    return all(map(_DOUBTING.fullmatch, opening)) if opening else ["no"] in said

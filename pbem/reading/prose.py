"""A mail's own words as sentences, and what several of them mean together."""

import re
from collections.abc import Iterator, Mapping, Sequence

from wcwidth import width

from pbem.reading.sentence import Sentence
from pbem.reading.vocabulary import vocabularies
from pbem.reading.words import sentences_in, simplified, spaced

_WRAPPED_AT_LEAST = 55
_FINISHED = re.compile(r"[.!?)。！？]\W*$")
_TAKES_BACK, _IS_NOTE, _IS_HARMLESS, _IS_HINDSIGHT = 0.4, 0.35, 0.7, 0.8
"""The chances from which a sentence counts as such. A miss costs more than a false alarm."""


def read_prose(lines: Mapping[int, str], language: str | None) -> list[Sentence]:
    """Each sentence is read in the language that fits it, its mail and its writer best."""
    found = [(each, places) for text, places in _unwrapped(lines) for each in sentences_in(text)]
    known = vocabularies() if found else {}
    fits = [
        {tag: each.fit(words) for tag, each in known.items()}
        for words in (spaced(simplified(text)) for text, _ in found)
    ]
    lead = {tag: sum(fit[tag] for fit in fits) / len(fits) + 2 * (tag == language) for tag in known}
    sentences = [
        Sentence(text, places, known[max(known, key=lambda tag: fit[tag] + lead[tag] / 2)])
        for (text, places), fit in zip(found, fits, strict=True)
    ]
    return [part for each in sentences for part in each.split_before_plan()]


def is_wrapped(line: str) -> bool:
    """Whether a mail program seems to have broken this line in the middle of a sentence."""
    return width(line[:200]) >= _WRAPPED_AT_LEAST and not _FINISHED.search(line[-5:])


def _unwrapped(lines: Mapping[int, str]) -> Iterator[tuple[str, range]]:
    held: list[str] = []
    for place, line in lines.items():
        held.append(line)
        goes_on = is_wrapped(line) or line.rstrip().endswith((",", ":", "、", "，", "："))
        if not (goes_on and lines.get(place + 1, "").strip()):
            yield " ".join(held), range(place + 1 - len(held), place + 1)
            held = []


def takes_back(below: Sequence[Sentence]) -> bool:
    """Whether these sentences seem to take back what stands above them."""
    first = next((each for each in below if not each.is_empty), None)
    says_no = first is not None and first.answer == (False, "")
    return says_no or any(each.best_chance("retraction", "undo") > _TAKES_BACK for each in below)


def is_private(sentence: Sentence, open_cells: Sequence[str]) -> bool:
    """Whether it looks like a plan or a note. With a cell still to be played, it does in doubt."""
    if not open_cells:
        return sentence.best_chance("note") > _IS_NOTE
    if sentence.has("conditional"):
        return sentence.chance("mention") < _IS_HINDSIGHT
    if sentence.has("harmless"):
        return len(open_cells) > 1 and sentence.best_chance("note") > _IS_NOTE
    return sentence.chance("mention", "talk") < _IS_HARMLESS


def without(
    lines: Mapping[int, str], sentences: Sequence[Sentence], gone: Sequence[Sentence]
) -> dict[int, str]:
    """The lines, less some of their sentences."""
    left = dict(lines)
    for places in {each.lines for each in gone}:
        kept = [each.text for each in sentences if each.lines == places and each not in gone]
        for place in places:
            left.pop(place, None)
        left |= {places[0]: " ".join(kept)} if kept else {}
    return dict(sorted(left.items()))

"""What a sentence most likely means: logistic regression over its words and parts of words."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import exp, sqrt
from operator import itemgetter
from random import Random

from pbem.reading.words import clauses_in, is_cell

_ROUNDS, _RATE, _SMALLEST_ERROR = 6, 2.0, 0.03


class Recogniser:
    """Learns from a thousand examples in well under a second, so no model is stored."""

    def __init__(self, examples: Sequence[tuple[str, str]]) -> None:
        self._places: dict[str, int] = {}
        rows = [
            ([self._places.setdefault(each, len(self._places)) for each in _features(text)], name)
            for text, name in examples
        ]
        zeros = array("f", [0]) * len(self._places)
        self._weights = {name: zeros[:] for _, name in examples}
        order = Random(0)  # Every start must give the same model.
        for done in range(_ROUNDS):
            order.shuffle(rows)
            for places, meaning in rows:
                self._learn(places, meaning, _RATE * (1 - done / _ROUNDS))

    def chances(self, sentence: str) -> Counter[str]:
        """Of each meaning, for a folded sentence."""
        features = _features(sentence)
        known = [self._places[each] for each in features if each in self._places]
        return self._chances(known, len(features))

    def _chances(self, places: Sequence[int], features: int) -> Counter[str]:
        pick, scale = itemgetter(*places), 2 / sqrt(features)
        odds = {name: exp(scale * sum(pick(each))) for name, each in self._weights.items()}
        total = sum(odds.values())
        return Counter({name: each / total for name, each in odds.items()})

    def _learn(self, places: Sequence[int], meaning: str, rate: float) -> None:
        for name, chance in self._chances(places, len(places)).items():
            if abs(error := (name == meaning) - chance) > _SMALLEST_ERROR:
                weights, step = self._weights[name], rate * error / sqrt(len(places))
                for place in places:
                    weights[place] += step


def _features(sentence: str) -> list[str]:
    written = ", ".join(clauses_in(sentence)).split()
    words = ["C" if is_cell(w) else "N" if w.isdecimal() else w for w in written]
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    marks = "any", "?" if "?" in sentence else ".", f"cells {min(words.count('C'), 2)}"
    return list(dict.fromkeys([*marks, *pairs, *(part for w in words for part in _parts(w))]))


def _parts(word: str) -> Iterator[str]:
    """Parts of a word still match when it is inflected or misspelled."""
    yield (padded := f"<{word}>")
    yield from (padded[start : start + 4] for start in range(len(padded) - 3))

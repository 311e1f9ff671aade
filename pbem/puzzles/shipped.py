"""The puzzles and lessons that come with pbem, one on each line of a file in `data`."""

from functools import cache
from importlib.resources import files

import msgspec

from pbem.puzzles.lesson import Lesson
from pbem.puzzles.puzzle import Puzzle

_DATA = files("pbem.puzzles") / "data"


@cache
def shipped_puzzles(game: str) -> dict[str, Puzzle]:
    file = _DATA / f"{game}.jsonl"
    lines = file.read_bytes() if file.is_file() else b""
    return {puzzle.id: puzzle for puzzle in msgspec.json.Decoder(Puzzle).decode_lines(lines)}


@cache
def all_lessons() -> dict[str, Lesson]:
    lines = (_DATA / "lessons.jsonl").read_bytes()
    return {lesson.id: lesson for lesson in msgspec.json.Decoder(Lesson).decode_lines(lines)}


def lessons_of(game: str) -> list[Lesson]:
    """In the order in which they are taught."""
    return [lesson for lesson in all_lessons().values() if lesson.diagram.game == game]

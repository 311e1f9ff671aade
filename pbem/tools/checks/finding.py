"""One line of the report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """The result of one check, with what to do if it failed."""

    status: Literal["ok", "note", "FAILED"]
    topic: str
    text: str
    remedy: str = ""


def ok(topic: str, text: str) -> Finding:
    return Finding("ok", topic, text)


def note(topic: str, text: str, remedy: str = "") -> Finding:
    """Worth knowing, but the server works regardless."""
    return Finding("note", topic, text, remedy)


def failed(topic: str, text: str, remedy: str) -> Finding:
    return Finding("FAILED", topic, text, remedy)

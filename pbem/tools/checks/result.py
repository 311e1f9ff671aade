"""One line of the report."""

from typing import Literal, NamedTuple


class CheckResult(NamedTuple):
    """The result of one check, with what to do if it failed."""

    status: Literal["ok", "note", "FAILED"]
    topic: str
    text: str
    remedy: str = ""


def ok(topic: str, text: str) -> CheckResult:
    return CheckResult("ok", topic, text)


def note(topic: str, text: str, remedy: str = "") -> CheckResult:
    """Worth knowing, but the server works regardless."""
    return CheckResult("note", topic, text, remedy)


def failed(topic: str, text: str, remedy: str) -> CheckResult:
    return CheckResult("FAILED", topic, text, remedy)

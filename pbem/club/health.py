"""What is wrong right now, as the parts of the daemon report it."""

from typing import Literal

Part = Literal["listener", "mailbox", "store", "relay", "site"]
_NO_INTAKE = {"relay", "site"}


class Health:
    """Safe to use from any thread."""

    def __init__(self) -> None:
        self._problems: dict[Part, str] = {}
        self._intake_failed = False

    def fail(self, part: Part, problem: str) -> None:
        self._problems[part] = problem
        if part not in _NO_INTAKE:
            self._intake_failed = True

    def note_turned_away(self, why: str) -> None:
        """A brief outage, so that no player loses on time because we refused their move."""
        self.fail("listener", why)
        self.recover("listener")

    def recover(self, part: Part) -> None:
        self._problems.pop(part, None)

    def problems(self) -> dict[Part, str]:
        return self._problems.copy()

    def intake_failed_since_last_asked(self) -> bool:
        """Whether a player's mail may have been kept out at any time since the last call."""
        failed = self._intake_failed
        self._intake_failed = bool(self.problems().keys() - _NO_INTAKE)
        return failed

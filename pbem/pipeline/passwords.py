"""Checking and hashing passwords: slow on purpose, so throttled and kept off the event loop."""

import asyncio
import hmac
import secrets
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from pbem.club.clock import HOUR
from pbem.pipeline.checked_mail import PasswordAttempt
from pbem.pipeline.runner import TransactionRunner
from pbem.transaction import Transaction

MOST_IN_A_MAIL = 4
_MOST_REMEMBERED = 20_000
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)  # OWASP's minimum


class PasswordChecker:
    """Checks passwords on a thread of its own, and remembers right ones so as to be quick."""

    def __init__(self, runner: TransactionRunner) -> None:
        self._runner = runner
        self._thread = ThreadPoolExecutor(1, "passwords")
        self._pepper = secrets.token_bytes(32)
        self._right: dict[bytes, None] = {}

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def hashed(self, passwords: Iterable[str]) -> dict[str, str]:
        loop = asyncio.get_running_loop()
        return {
            each: await loop.run_in_executor(self._thread, hash_password, each)
            for each in list(dict.fromkeys(passwords))[:MOST_IN_A_MAIL]
        }

    async def verdicts(
        self, attempts: Sequence[Sequence[PasswordAttempt]], sender: str
    ) -> dict[PasswordAttempt, bool]:
        """Each password is tried against its candidates until one fits."""
        found = {}
        for candidates in attempts[:MOST_IN_A_MAIL]:
            for attempt in candidates:
                verdict = await self._check(attempt, sender)
                if verdict is not None:
                    found[attempt] = verdict
                if verdict:
                    break
        return found

    async def _check(self, attempt: PasswordAttempt, sender: str) -> bool | None:
        store = self._runner.store
        with store.reading():
            # Counted apart, so that an outsider's attempts do not lock the player out.
            at_home = store.players.speaks_for(sender, attempt.player)
            subject = f"{attempt.player} {'at home' if at_home else 'elsewhere'}"
            if self._is_throttled(subject):
                return None
        digest = hmac.digest(
            self._pepper, f"{attempt.password_hash} {attempt.password}".encode(), "sha256"
        )
        if digest in self._right:
            return True
        if not await self._runner.submit(partial(self._count_as_wrong, subject=subject)):
            return None
        if not await asyncio.get_running_loop().run_in_executor(self._thread, _fits, attempt):
            return False
        await self._runner.submit(lambda tx: tx.store.counters.take_back("password", subject))
        self._right[digest] = None
        if len(self._right) > _MOST_REMEMBERED:
            del self._right[next(iter(self._right))]
        return True

    def _is_throttled(self, subject: str) -> bool:
        runner, limits = self._runner, self._runner.config.limits
        wrong = runner.store.counters.count("password", subject, runner.clock())
        return limits.rate_limits and wrong >= limits.wrong_passwords_per_hour

    def _count_as_wrong(self, tx: Transaction, subject: str) -> bool:
        """Before the check, so that many attempts at once get no further than a few."""
        if self._is_throttled(subject):
            return False
        tx.store.counters.add("password", subject, tx.now + HOUR)
        return True


def hash_password(password: str) -> str:
    return _HASHER.hash(password)


def _fits(attempt: PasswordAttempt) -> bool:
    try:
        return _HASHER.verify(attempt.password_hash, attempt.password)
    except VerificationError:
        return False

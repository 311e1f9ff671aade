"""`pbem deliver`: one message on standard input, for an alias or procmail."""

import asyncio
import logging
import os
import re
import sys
import time
from contextlib import closing
from pathlib import Path
from random import SystemRandom
from typing import Any

import click

from pbem.club.parsed_mail import Envelope
from pbem.config import Config
from pbem.pipeline.intake import Intake, Verdict
from pbem.pipeline.runner import TransactionRunner
from pbem.store.folder import make_private
from pbem.store.store import Store
from pbem.tools.options import with_config

_MBOX_LINE = re.compile(rb"From (?!\s*:)(\S*)[^\n]*\n")
_LONGEST_MBOX_LINE = 1000


class _TempFail(click.ClickException):
    """Tells the mail server to try again later."""

    exit_code = os.EX_TEMPFAIL


class _TooLarge(click.ClickException):
    """Tells the mail server to return the message."""

    exit_code = os.EX_DATAERR


class _TempfailOnError(click.Command):
    """Exits with EX_TEMPFAIL on our own errors. Any other status would bounce the move."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise _TempFail(error.format_message()) from None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except _TooLarge:
            raise
        except Exception as error:
            raise _TempFail(str(error) or type(error).__name__) from None


@click.command("deliver", cls=_TempfailOnError)
@with_config()
@click.option("--sender", metavar="ADDRESS", help="The envelope sender; empty for a bounce.")
@click.option("--recipient", metavar="ADDRESS", help="The envelope recipient, with its +key.")
def command(config: Config, sender: str | None, recipient: str | None) -> None:
    """Take one message on standard input. The server sends the answers, now or when it starts.

    Exits with 0 once the message is stored, 65 if it is too large, and otherwise 75: try later.
    """
    logging.basicConfig(format="%(message)s")
    limit = config.limits.message_bytes
    raw = sys.stdin.buffer.read(limit + _LONGEST_MBOX_LINE + 1)
    if mbox_line := _MBOX_LINE.match(raw, endpos=_LONGEST_MBOX_LINE):
        raw = raw[mbox_line.end() :]
        sender = mbox_line[1].decode(errors="replace") if sender is None else sender
    if len(raw) > limit:
        raise _TooLarge(f"a message may have at most {limit} bytes")
    if sender is not None and sender.upper() in ("<>", "MAILER-DAEMON"):
        sender = ""
    envelope = Envelope("pipe", sender, (recipient,) if recipient else ())
    if asyncio.run(_take(config, raw, envelope)) is not Verdict.TAKEN:
        raise _TempFail("the message cannot be taken just now")


async def _take(config: Config, raw: bytes, envelope: Envelope) -> Verdict:
    make_private(Path(config.data))
    with (
        closing(Store.open(Path(config.data))) as store,
        closing(Intake(TransactionRunner(config, store, time.time, SystemRandom()))) as intake,
    ):
        return await intake.take(raw, envelope)

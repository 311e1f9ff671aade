"""What rate limits, DKIM and passwords add to a move."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from statistics import median
from typing import Any, cast

import dkim
import dns.message
import dns.rrset

from benchmarks.speed import mails
from benchmarks.speed.bench import SMALL_CLUB, Bench, Figure
from benchmarks.speed.client import Submission
from benchmarks.speed.club import DOMAIN, PASSWORD, Table, handle_of, salt_passwords
from benchmarks.speed.cpu import Load, costs, jobs_needed
from benchmarks.speed.daemon import ADDRESS
from benchmarks.speed.server import move_by_reply, serving, sit_down_beforehand
from pbem.config import Config, Signing
from pbem.transport.signing import Signer, new_key_pem

_MOVES = 200
_FIRST_PASSWORDS = 10


class _NameServer(asyncio.DatagramProtocol):
    """Knows one TXT record."""

    def __init__(self, name: str, text: str) -> None:
        strings = " ".join(f'"{text[at : at + 255]}"' for at in range(0, len(text), 255))
        self._record = dns.rrset.from_text(f"{name.rstrip('.')}.", 300, "IN", "TXT", strings)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.DatagramTransport, transport)

    def datagram_received(self, data: bytes, client: Any) -> None:
        response = dns.message.make_response(dns.message.from_wire(data))
        if response.question[0].name == self._record.name:
            response.answer.append(self._record)
        self._transport.sendto(response.to_wire(), client)


async def measure(bench: Bench) -> list[Figure]:
    key_file = bench.new_folder() / "key.pem"
    key_file.write_bytes(new_key_pem())
    signing = Signing(key_file=str(key_file), domain=DOMAIN)

    def signed_command(table: Table) -> Submission:
        # Our own signer leaves Date out, and a signature without it proves no sender.
        mail, names = _command(table, ""), (signing.selector.encode(), DOMAIN.encode())
        signature = dkim.sign(mail.content, *names, key_file.read_bytes())
        return mail._replace(content=signature + mail.content)

    async with AsyncExitStack() as stack:

        async def load(
            write: Callable[[Table], Submission], settings: str = "", *, limits: bool = False
        ) -> Load:
            club = bench.club(SMALL_CLUB)
            if limits:
                await sit_down_beforehand(club.folder, club.tables)
            serve = serving(club.folder, settings=settings, rate_limits=limits)
            return await (await stack.enter_async_context(serve)).round_robin(club.tables, write)

        name_server, _ = await asyncio.get_running_loop().create_datagram_endpoint(
            lambda: _NameServer(*Signer(Config(signing=signing)).dns_record()), ("127.0.0.1", 0)
        )
        port = stack.enter_context(closing(name_server)).get_extra_info("sockname")[1]
        loads = {
            "": await load(move_by_reply),
            "Rate limits": await load(move_by_reply, limits=True),
            "DKIM signatures on both mails": await load(
                move_by_reply, f"signing.key_file = '{key_file}'"
            ),
            "Checking a DKIM signature, in place of a reply key": await load(
                signed_command, f"proof.nameserver = '127.0.0.1:{port}'"
            ),
            "A password that was lately checked, in place of a reply key": await load(_by_password),
        }
        spent = dict(zip(loads, await costs(bench, list(loads.values()), _MOVES), strict=True))
    spent["A password, the first time"] = await _first_passwords(bench)
    plain = spent.pop("")
    return [
        Figure(
            f"{what}: CPU added to a move",
            1000 * median(cost - base for cost, base in zip(runs, plain, strict=True)),
            "ms",
            remark=f"{1000 * median(runs):.2f} ms against {1000 * median(plain):.2f} ms",
        )
        for what, runs in spent.items()
    ]


async def _first_passwords(bench: Bench) -> list[float]:
    moves = jobs_needed(bench, _FIRST_PASSWORDS)
    club = bench.club(1000)
    tables = list({table.mover: table for table in club.tables}.values())[:moves]
    salt_passwords(club.folder, (table.mover for table in tables))
    async with serving(club.folder) as server:
        load = await server.round_robin(tables, _by_password)
        return (await costs(bench, [load], _FIRST_PASSWORDS))[0]


def _by_password(table: Table) -> Submission:
    return _command(table, f"{handle_of(table.mover)} {PASSWORD} ")


def _command(table: Table, login: str) -> Submission:
    text = f"twixt move {table.board} {login}{table.next_move}"
    return Submission(table.mover, ADDRESS, mails.fresh(table.mover, text))

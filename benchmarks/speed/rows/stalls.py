"""A player's move while one mail of somebody else's asks for a great deal of work."""

import asyncio
from itertools import cycle

from benchmarks.speed import mails
from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.client import Submission, submit
from benchmarks.speed.club import finish, handle_of
from benchmarks.speed.rows.big_jobs import give_with_yes, longest_wait
from benchmarks.speed.server import Server, serving

_BOARDS, _RUNNING, _COMMANDS = 5000, 300, 50


async def measure(bench: Bench) -> list[Figure]:
    boards, commands = max(6, bench.scaled(_BOARDS)), max(2, bench.scaled(_COMMANDS))
    club = bench.club(_BOARDS + 300, keen=boards)
    own, others = club.tables[:boards], club.tables[boards:]
    finished = own[max(2, bench.scaled(_RUNNING)) :]
    finish(club.folder, finished)
    keen, data = own[0].mover, club.folder / "data"
    people = [handle_of(each) for each in dict.fromkeys(table.waiter for table in own)]
    requests = {
        "the export of 5,000 games": ["export"],
        "50 challenges at Random Links 25": [f"randomlinks challenge {p} -size=25" for p in people],
        "50 lists of 50 boards": [f"twixt history {handle_of(keen)} {each}" for each in people],
        "50 moves in one mail": [f"twixt move {t.board} {t.next_move}" for t in own],
        "50 reviews by a player with 300 boards": [f"review {each.board}" for each in finished],
    }
    async with serving(club.folder, computer=True) as server:
        await server.sit_down(others)
        await server.move(others[0])  # The first move compiles the templates.
        turns, figures = cycle(others), []
        for what, lines in requests.items():
            asking = _ask(server, keen, "\n".join(lines[:commands]))
            figures.append(await longest_wait(server, turns, data, what, asking))
        stopping = give_with_yes(server, keen, "stop")
        what = "a `stop` that resigns 300 games"
        return [*figures, await longest_wait(server, turns, data, what, stopping)]


async def _ask(server: Server, sender: str, text: str) -> None:
    """In a reply to a mail of ours, and with a yes if that is asked for within a moment."""
    answer = await server.ask(sender, "help")
    arrival = server.relay.expect(sender)
    await submit(server.port, Submission(sender, *mails.reply(sender, text, answer.content)))
    await asyncio.wait([arrival], timeout=1)
    if arrival.done() and arrival.result().header("X-PBeM-Event") == "confirm":
        reply = mails.reply(sender, "yes", arrival.result().content)
        await submit(server.port, Submission(sender, *reply))

import asyncio
from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.transport.listeners.spool import Spool

awkward = st.lists(st.sampled_from([b".", b"\r", b"\n", b"a", b"\n.\n", b"\r.\r"]), max_size=4)
lines = st.lists(awkward.map(b"".join).filter(lambda line: b"\r\n" not in line), max_size=6)


async def receive(spool, wire, sizes):
    """Feed the spool in blocks of these sizes, and return what it leaves unread."""
    reader = asyncio.StreamReader()
    filling = asyncio.create_task(spool.fill(reader))
    for size in [*sizes, len(wire)]:
        reader.feed_data(wire[:size])
        wire = wire[size:]
        await asyncio.sleep(0)
    await asyncio.wait_for(filling, 5)
    reader.feed_eof()
    return await reader.read()


@settings(derandomize=True, deadline=None, max_examples=400)
@given(lines, st.lists(st.integers(1, 6), max_size=30), st.booleans())
def test_the_message_is_exact_wherever_the_blocks_end(tmp_path_factory, lines, sizes, fits):
    message = b"".join(line + b"\r\n" for line in lines)
    wire = b"".join(b"." * line.startswith(b".") + line + b"\r\n" for line in lines)
    with closing(Spool(tmp_path_factory.getbasetemp(), len(message) - (not fits))) as spool:
        assert asyncio.run(receive(spool, wire + b".\r\nQUIT\r\n", sizes)) == b"QUIT\r\n"
        assert spool.too_large != fits
        assert not fits or spool.content() == message


def test_a_large_message_goes_by_the_disk_and_leaves_nothing_there(tmp_path):
    message = b"a line\r\n" * 100_000
    with closing(Spool(tmp_path, len(message))) as spool:
        asyncio.run(receive(spool, message + b".\r\n", [50_001] * 10))
        assert spool.on_disk
        assert spool.content() == message
    assert not any(tmp_path.iterdir())


def test_with_nowhere_to_put_it_the_message_is_still_read_to_its_end(tmp_path):
    with closing(Spool(tmp_path / "gone", 10**7)) as spool:
        assert asyncio.run(receive(spool, b"x" * 10**6 + b"\r\n.\r\nQUIT", [])) == b"QUIT"
        assert spool.out_of_room

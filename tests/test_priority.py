import asyncio

from pbem.pipeline.priority import LowPriorityGate


def test_other_work_overtakes_a_queue_which_keeps_its_order():
    done = []

    async def queued(gate, number):
        await gate.wait_for_turn()
        done.append(number)

    async def move():
        for _ in range(40):
            await asyncio.sleep(0)
        done.append("move")

    async def main():
        gate = LowPriorityGate(100)
        await asyncio.gather(*(queued(gate, number) for number in range(100)), move())

    asyncio.run(main())
    assert done.index("move") <= 1
    done.remove("move")
    assert done == list(range(100))


def test_past_its_limit_the_gate_turns_away_and_later_has_room_again():
    async def flood():
        gate = LowPriorityGate(3)
        at_once = await asyncio.gather(*(gate.wait_for_turn() for _ in range(5)))
        return [*at_once, await gate.wait_for_turn()]

    assert asyncio.run(flood()) == [True, True, True, False, False, True]

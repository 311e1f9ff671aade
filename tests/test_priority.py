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
        gate = LowPriorityGate()
        await asyncio.gather(*(queued(gate, number) for number in range(100)), move())

    asyncio.run(main())
    assert done.index("move") <= 1
    done.remove("move")
    assert done == list(range(100))

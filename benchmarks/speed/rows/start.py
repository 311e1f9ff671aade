"""How soon the command line answers."""

import subprocess
import time
from statistics import median

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.daemon import PBEM


async def measure(bench: Bench) -> list[Figure]:
    seconds = []
    for _ in bench.each_run():
        start = time.monotonic()
        subprocess.run([*PBEM, "--help"], check=True, capture_output=True, timeout=60)
        seconds.append(time.monotonic() - start)
    return [Figure("`pbem --help`", median(seconds), "s", 0.2)]

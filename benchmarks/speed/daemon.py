"""`pbem serve` as a process, with its data, log and settings in one folder."""

import re
import socket
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.speed.client import PATIENCE

ADDRESS = "games@example.org"
PBEM = (sys.executable, "-m", "pbem")


class Daemon:
    def __init__(self, folder: Path, flags: list[str], settings: str) -> None:
        """Returns when it listens. `settings` is the text of a settings file."""
        (folder / "pbem.toml").write_text(f'address = "{ADDRESS}"\ndata = "data"\n{settings}')
        log = folder / "daemon.log"
        command = [*PBEM, "serve", "--config", "pbem.toml", "--smtp", "127.0.0.1:0", *flags]
        with log.open("w") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder)
        deadline = time.monotonic() + PATIENCE
        while not (ready := re.search(r"SMTP on [\d.]+:(\d+)\n.*Ready\.", log.read_text(), re.S)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"the daemon did not start:\n{log.read_text()}")
            time.sleep(0.01)
        self.port = int(ready[1])

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(PATIENCE)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])

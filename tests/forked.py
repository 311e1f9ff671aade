"""Runs `pbem` as a process of its own, forked from one that has done the slow preparing.

A new interpreter would spend three seconds on imports, templates and the recognisers.
"""

import multiprocessing
import os
import sys
from multiprocessing.context import ForkServerProcess
from pathlib import Path

from pbem.cli import main
from pbem.languages.catalogues import catalogue_files

multiprocessing.set_forkserver_preload(["tests.prepared"])


class ForkedPbem(ForkServerProcess):
    """It works in the folder of its `log`. `prelude` is Python that runs before the command."""

    def __init__(self, arguments: list[str], log: Path, prelude: str) -> None:
        super().__init__(daemon=True)
        self._arguments, self._log, self._prelude = arguments, log, prelude
        self._environment = dict(os.environ)
        log.write_text("")
        self.start()

    def run(self) -> None:
        os.environ.clear()
        os.environ.update(self._environment)
        os.chdir(self._log.parent)
        with self._log.open("a") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())
        catalogue_files.cache_clear()  # The environment may name more languages.
        exec(self._prelude, {})
        main(self._arguments, "pbem")

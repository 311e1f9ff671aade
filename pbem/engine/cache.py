"""Where the compiled code is kept."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PACKAGE = Path(__file__).parent


def _cache_homes() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    yield PACKAGE / "__pycache__"
    with suppress(RuntimeError):  # no home
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pbem")
    yield Path(tempfile.gettempdir())


def _cache_folder() -> Path | None:
    """A folder that only this user can write to, since what lies there is run.

    It is named after the source: Numba misses a change in a function called from another file.
    """
    source = b"".join(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    name = f"pbem-engine-{hashlib.sha256(source).hexdigest()[:16]}"
    for home in _cache_homes():
        folder = home / name
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = folder.lstat()
        except OSError:
            continue
        private = os.name != "posix" or (
            status.st_uid == os.getuid() and not status.st_mode & 0o022
        )
        if private and os.access(folder, os.W_OK):
            return folder
    return None


CACHE = _cache_folder()


@contextmanager
def compiling(part: str) -> Iterator[None]:
    """One process compiles a part at a time, so that the next need only load it."""
    if CACHE is None:
        yield
        return
    with FileLock(CACHE / f"{part}.lock"):
        yield
        (CACHE / part).touch()

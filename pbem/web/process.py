"""The entry point of the site's own process, which `site.run_site` starts."""

import os
import pickle
import socket
import sys
import threading

_NICENESS = 10


def main() -> None:
    link, *listeners = (socket.socket(fileno=int(handle)) for handle in sys.argv[1:])
    packed = pickle.load(sys.stdin.buffer)
    # Before the slow imports: if the daemon is killed now, the next one will want the port.
    threading.Thread(target=_end_with_the_daemon, daemon=True).start()
    from pbem.web.server import serve

    config, games = pickle.loads(packed)
    os.nice(_NICENESS)
    serve(config, games, link, listeners)


def _end_with_the_daemon() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # Nothing here needs saving.


if __name__ == "__main__":
    main()

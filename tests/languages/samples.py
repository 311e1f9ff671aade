"""The mails of a game, a lesson, a tournament and the help, and the pages, for proofreading.

`python -m tests.languages.samples de` prints them in German, each paragraph once. Names such as
`game` or `pages` may follow, to get only those.
"""

import re
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin, urlsplit

from pbem.outbound.wording import help_pages
from pbem.puzzles.shipped import lessons_of
from pbem.rules.catalog import all_games
from tests.conversation.club import DAY, Club
from tests.live import Daemon, Sink
from tests.web.visiting import WEB, Visitor, add_board, arranging, fetch


def game(club):
    """Between two newcomers, with the usual slips."""
    host, guest = club.person("host"), club.person("guest")
    host.write("hex challenge guest@example.org -size=3")
    _answer(host, "yes")
    _answer(guest, "accept")
    for person, texts in [
        (host, ("z9", "c1 c2", "preview a3", "yes")),
        (guest, ("swap", "undo")),
        (host, ("no", "note b2", "b1\n:-)", "draw", "vacation 3", "yes", "vacation off", "yes")),
        (host, ("list",)),
        (guest, ("b1", "a1", "if b2 then a2")),
    ]:
        for text in texts:
            _answer(person, text)
    club.wait(13, step=DAY)
    _answer(host, "b2")
    assert club.board().is_over and club.board().winner is not None
    for text in ("settings", "stats", "hex standings", "hex seek", "yes", "seeks", "?"):
        _answer(host, text)
    return host, guest


def lesson(club):
    host = club.member("host")
    host.write("twixt learn")
    for text in ("d3", "hint", "solution", *(each.right[0] for each in lessons_of("twixt")[1:])):
        _answer(host, text)
    assert host.inbox[-1]["X-PBeM-Result"] == "won"
    return (host,)


def tournament(club):
    host, guest, third = (club.person(name, proven=True) for name in ("host", "guest", "third"))
    host.write("hex tournament -size=5 -players=3 guest@example.org third@example.org")
    _answer(guest, "join")
    host.write("tournament roster 1\ntournaments")
    _answer(third, "join")
    for board in map(club.board, (101, 102, 103)):
        (guest, third)[max(board.players) - 2].write(f"hex resign {board.number}")
    assert all(club.board(number).is_over for number in (101, 102, 103))
    host.write("hex ladder join")
    guest.write("hex ladder join\nhex ladder")
    return host, guest


def manual(club):
    host = club.member("host")
    for topic in (*sorted(help_pages()), *(each.name for each in all_games())):
        host.write(f"help {topic}")
    return (host,)


def _answer(person, text):
    person.reply(text, to=person.inbox[-1])


MAILS = game, lesson, tournament, manual


@contextmanager
def site(folder):
    """Gives the browser of a signed-in player, in a club where much has happened."""
    club = Club(folder / "data")
    tournament(club)
    club.person("host", proven=True).write("twixt seek\nhex tournament -system=swiss")
    club.shut_down()
    with Sink() as sink, Daemon(folder, sink, *WEB) as daemon:
        with arranging(daemon) as tx:
            add_board(tx, "twixt", "c3 e5", ("host", "guest"), size=8)
        yield Visitor.signed_in(daemon, "host")


def pages(player, language):
    """One page of each kind that links lead to, as a visitor sees it and then as the player."""
    for session in ("", player.session):
        paths, kinds = ["/", "/board/101", "/board/104", "/tournament/1", "/nowhere"], set()
        for path in paths:
            page = fetch(
                player.site + path, Cookie=f"pbem_session={session}", Accept_Language=language
            )
            if page.status in (302, 303):
                links = [page.headers["Location"]]
            else:
                links = page.all("//a/@href")
                yield path, session, page
            for link in (urlsplit(urljoin(player.site + path, each)) for each in links):
                kind = re.sub(r"(?<=\w)/.*", "/", link.path)
                is_page = link.geturl().startswith(player.site) and "." not in link.path
                if is_page and kind not in kinds and link.path not in paths:
                    kinds.add(kind)
                    paths.append(link.path)


def texts_of(page):
    """With what only a screen reader says."""
    shown = "//text()[not(ancestor::script or ancestor::style or ancestor::code)]"
    found = page.all(f"{shown} | //@alt | //@title | //@aria-label | //@placeholder")
    return [" ".join(text.split()) for text in found if re.search(r"[^\W\d]{2}", text)]


def main(language, *names):
    shown = set()

    def show(heading, paragraphs):
        new = [each for each in dict.fromkeys(paragraphs) if each not in shown]
        print(f"===== {heading}", *new, sep="\n")
        shown.update(new)

    for sample in (each for each in MAILS if each.__name__ in names or not names):
        with TemporaryDirectory() as folder:
            club = Club(Path(folder), language=language)
            for mail in (mail for person in sample(club) for mail in person.inbox):
                show(f"{mail['To']}: {mail['Subject']}", re.split("(?<=\n)\n", mail.text))
            club.shut_down()
    if "pages" in names or not names:
        with TemporaryDirectory() as folder, site(Path(folder)) as player:
            for path, _, page in pages(player, language):
                show(path, texts_of(page))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""A seeded season, played by people who know only what their mail tells them."""

import re
from collections import Counter
from random import Random

from pbem.rules import new_game
from tests.conversation.club import DAY
from tests.messages import Words, said

DAYS, SLEEPERS, QUITTERS, TRAVELLERS = 40, (3, 17, 30), (5, 22), (1, 9, 28)
SIGNS = ("board_events.undone", "board_events.planned", "results.reason.time")


class Regular:
    def __init__(self, club, number, rng, seen):
        self.person = club.member(f"player{number}")
        self.number, self._rng, self._seen = number, rng, seen
        self.boards = {}
        self.away_until = 0
        self.last_mail = None
        """The number of mails that they had when they stopped."""

    def say(self, text, to=None):
        self.person.proven = True
        self.person.write(text, to)

    def read(self):
        for mail in self.person.unread():
            self._seen.update(sign for sign in SIGNS if said(sign) in mail.words)
            self._seen[mail.event] += 1
            if mail["X-PBeM-Board"]:
                self.boards[mail["X-PBeM-Board"]] = mail
            elif mail.event == "invite":
                self.say("accept", mail)

    def take_turns(self):
        for board in list(self.boards):
            self.read()
            mail = self.boards[board]
            if mail["X-PBeM-Turn"] == "yours" and self._rng.random() < 0.7:
                self.say(self._answer(mail), mail)

    def _answer(self, mail):
        rng = self._rng
        if said("position.offer.else") in mail.words:
            return rng.choice(("yes", "no"))
        position = new_game(mail["X-PBeM-Game"], size=3)
        moves = re.search(r"^Moves: (.*?)\n\n", mail.text, re.MULTILINE | re.DOTALL)
        for move in re.findall(r"swap|[a-z]\d", moves[1] if moves else ""):
            position = position.play(move)
        line = []
        while position.outcome is None and len(line) < 3:
            line.append(rng.choice(position.legal_moves()))
            position = position.play(line[-1])
        if len(line) == 3 and rng.random() < 0.5:
            return "{}\nif {} then {}".format(*line)
        return line[0] + "\nundo" * (len(line) > 1 and rng.random() < 0.08)

    def stop(self):
        self.say("stop")
        if (question := self.person.unread()[-1]).event == "confirm":
            self.say("yes", question)
        self.last_mail = len(self.person.inbox)


def test_a_season(club):
    rng, seen = Random(5), Counter()
    regulars = [Regular(club, number, rng, seen) for number in range(40)]
    guests = " ".join(f"player{number}" for number in range(1, 12))
    regulars[0].say(f"hex tournament -size=3 -group=4 -wait=2 -days=4 {guests}")
    regulars[20].say("y tournament -size=3 -players=5 -double")
    for regular in regulars[21:25]:
        regular.say("tournament join 2")

    for day in range(300):
        active = [each for each in regulars if each.last_mail is None]
        for regular in active:
            asleep = regular.number in SLEEPERS and day > 3
            if day == 6 and regular.number in QUITTERS:
                regular.stop()
            elif day == 4 and regular.number in TRAVELLERS:
                regular.say("vacation 14")
                regular.away_until = day + 14
            elif day >= regular.away_until and not asleep:
                regular.read()
                regular.take_turns()
                if day < DAYS and rng.random() < 0.03:
                    challenge = f"hex challenge player{rng.randrange(40)}"
                    regular.say(rng.choice((challenge, "y seek")) + " -size=3")
        if day % 9 == 8:
            club.restart(down_for=rng.choice((60, 3 * DAY)))
        club.wait(1, step=DAY)
        if day > DAYS and not club.store.boards.public(limit=1, over=False):
            break

    store = club.store
    boards = [club.board(number) for number in range(101, store.meta.last_number("board") + 1)]
    assert len(boards) > 60 and all(board.is_over for board in boards)
    for sign in (*SIGNS, "reminder"):
        assert seen[sign], sign
    lost_on_time = {b.players[1 - b.winner] - 1 for b in boards if b.end == "time"}
    assert lost_on_time & {*SLEEPERS} and not lost_on_time & {*TRAVELLERS}
    for number in QUITTERS:
        assert len(regulars[number].person.inbox) == regulars[number].last_mail
    check_tournaments(regulars[0], boards)
    check_standings(regulars[0], boards)


def check_tournaments(reader, boards):
    for number, tables in ((1, 4), (2, 1)):
        reader.say(f"tournament {number}")
        text = reader.person.unread()[-1].text
        rows = re.findall(
            r"^  [A-Z] player\d+ +([01x ]+?) {3,}(\d+) +\d+ +\w+$", text, re.MULTILINE
        )
        assert said("tournaments.status.winners") in Words(text) and text.count("Points") == tables
        assert all(cells.count("1") == int(points) for cells, points in rows)
        games = sum(board.tournament == number for board in boards)
        assert sum(int(points) for _, points in rows) == games


def check_standings(reader, boards):
    for game in ("hex", "y"):
        reader.say(f"{game} standings")
        rows = re.findall(r"player(\d+) +\d+\?? +(\d+) +(\d+)", reader.person.unread()[-1].text)
        rated = [b for b in boards if b.game == game and b.terms.rated and b.both_moved]
        won = Counter(board.players[board.winner] - 1 for board in rated)
        lost = Counter(board.players[1 - board.winner] - 1 for board in rated)
        told = {int(player): (int(wins), int(losses)) for player, wins, losses in rows}
        assert told == {player: (won[player], lost[player]) for player in won + lost}

"""Reviews by mail."""

import asyncio
import re
import sys
from email import message_from_bytes, policy
from functools import partial

import pytest

from pbem.club.review import Judgement, Review
from pbem.config import Computer, Limits
from pbem.features.puzzles.analyses import MOST_WAITING
from pbem.features.puzzles.reviews import finish_review
from pbem.jobs.gtp import EngineFailed, OwnEngine
from pbem.jobs.reviews import Reviewer
from pbem.rules.records.read import read_records
from tests.conversation.club import play
from tests.messages import said

pytest.importorskip("numba", reason="needs the extra pbem[engine]")

# Black wins the 4x4 board by c2, and throws that away with a1.
THROWN = "a1 c2 b2 b3 a3 a4 c1 d2"
# White swaps by mirroring, so that the file's coordinates are not those of our swap.
GOLEM = (
    b"(;FF[4]EV[hex.ch.1]PB[A]PW[B]SZ[4]RE[W]SO[http://www.littlegolem.com]"
    b";W[ba];B[swap];W[aa];B[cb];W[dd];B[bb];W[resign])"
)


def finished(club, moves=THROWN):
    host, guest = club.game(options="-size=4 -noswap")
    play((host, guest), moves)
    return host, guest


def run_reviews(club, engine=None):
    async def run(engine):
        reviewer = Reviewer(club.runner, engine)
        try:
            while work := next(reviewer.work(), None):
                await work.do()
        finally:
            await engine.close()

    asyncio.run(run(engine or OwnEngine(1)))
    club.flush()


def finish_evenly(club):
    for name in club.store.reviews.queue():
        even = [Judgement(0.5)] * len(club.store.reviews.find(name).positions)
        club.runner.perform(partial(finish_review, name=name, judgements=even))
    club.flush()


def attach(person, record, text="review"):
    raw, to = person.club.compose(person.address, text)
    mail = message_from_bytes(raw, policy=policy.SMTP)
    mail.add_attachment(record, "application", "octet-stream", filename="game.sgf")
    assert person.club.deliver(mail.as_bytes(), to, proven=person.proven) == 250
    return person


def test_a_review_outlasts_a_restart_and_is_made_once(club):
    host, guest = finished(club)
    assert '"review"' in host.last.words
    host.reply("review").expect_nothing()
    club.restart()
    run_reviews(club)
    mail = host.expect(
        "review",
        said("reviews.move", number=1, played="a1"),
        said("reviews.sentence.is_proven"),
        said("reviews.graph.is_own", side="Black"),
    )
    assert mail["X-PBeM-Mistakes"].split(",")[-1] == "1" and mail.raw.count(b"image/png") >= 3
    assert (
        guest.reply("Review!").expect("review", said("reviews.graph.is_own", side="White"))[
            "X-PBeM-Board"
        ]
        == "101"
    )


def test_a_record_is_reviewed_in_its_own_coordinates(club):
    ann = attach(club.person("ann"), GOLEM)
    ann.expect("confirm", said("reviews.question"))
    ann.reply("yes").expect_nothing()
    review = club.store.reviews.find(club.store.reviews.queue()[0])
    (replay,) = read_records(GOLEM)
    assert review.shown(6).diagram() == replay.position.diagram()
    assert [review.shown_move(n, move) for n, move in enumerate(review.moves)] == (
        ["b1", "swap", "a1", "c2", "d4", "b2"]
    )
    assert [review.side_name(index) for index in range(4)] == ["Black", "White"] * 2
    finish_evenly(club)
    assert ann.expect("review", said("reviews.no_turning_move"))["X-PBeM-Mistakes"] == ""


def test_nothing_helps_with_a_running_game(club):
    host, _ = finished(club, "a1 c2 b2 b3")
    host.reply("review").expect("error", said("refusals.review_of_running_game", number=101))
    so_far = b"(;GM[11]SZ[4];B[a1];W[c2];B[b2];W[b3]"
    turned = b"(;GM[11]SZ[4];B[d4];W[b3];B[c3];W[c2];B[a1];W[resign])"
    ann, host.proven = club.member("ann"), True
    attach(ann, so_far + b")").expect("error", said("refusals.review_of_running_game.else"))
    attach(ann, so_far + b";B[resign])").expect("error", "Board 101")
    attach(host, turned).expect("error", "Board 101")
    assert club.store.reviews.queue() == []
    attach(host, b"(;GM[11]SZ[4];B[a1];W[c2];B[b3];W[b2];B[resign])").expect_nothing()


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (b"Dear diary", "no game is in it"),
        (b"(;GM[11]SZ[4];B[a1];W[a1])", "a1 is already taken"),
        (GOLEM * 2, said("refusals.not_reviewed.several")),
        (GOLEM + b" " * 70_000, "64 KiB"),
        (b"(;GM[11]SZ[4]AB[a1];W[b2];B[resign])", said("refusals.not_reviewed.else")),
        (b"(;GM[11]SZ[4];B[a1];W[resign])", said("refusals.not_reviewed.length")),
        (b"(;GM[11]SZ[4];B[a1];W[pass];B[b2];W[resign])", "pass"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_record_that_cannot_be_reviewed_is_told_why(club, record, cause):
    attach(club.member("ann"), record).expect("error", cause)


def test_reviews_queue_and_have_a_daily_limit(open_club):
    club = open_club(limits=Limits(reviews_per_player_per_day=2))
    ann = club.member("ann")
    records = [GOLEM.replace(b"[dd]", cell) for cell in (b"[dd]", b"[dc]", b"[cd]")]
    ann.write("review").expect("error", said("refusals.what_to_review"))
    attach(ann, records[0]).expect_nothing()
    attach(ann, records[1]).expect("info", said("reviews.queued", count=2))
    attach(ann, records[2]).expect("error", said("refusals.too_many_reviews", limit=2))
    finish_evenly(club)
    assert [mail.event for mail in ann.unread()] == ["review"] * 2
    attach(ann, records[0]).expect("review")
    club.wait(1.25)
    attach(ann, records[2]).expect_nothing()


@pytest.mark.parametrize("is_installed", [True, False])
def test_without_the_engine_review_says_so(open_club, monkeypatch, is_installed):
    if not is_installed:
        monkeypatch.setitem(sys.modules, "numba", None)
    host, _ = finished(open_club(computer=Computer(enabled=not is_installed)))
    assert '"review"' not in host.last.words
    host.reply("review").expect("error", said("refusals.no_reviews"))


def test_an_engine_that_keeps_failing_ends_the_review_with_a_word(club):
    class Broken(OwnEngine):
        async def analyse(self, turn, seconds):
            raise EngineFailed("it died")

    host, _ = finished(club)
    host.reply("review")
    run_reviews(club, Broken(1))
    host.expect("info", said("reviews.failed"))


def test_the_worst_moves_come_first_and_a_swap_has_no_number():
    setup = {"size": 5, "noswap": False}
    review = Review.of("hex", setup, ["a1", "swap", "b2", "c3", "d4", "e5", "a5"])
    first_player = [0.5, 0.5, 0.5, 0.3, 0.8, 0.75, 0.9, 0.1]
    review.judgements = [
        Judgement(1 - chance if index % 2 else chance, moves={"e1": 0.5})
        for index, chance in enumerate(first_player)
    ]
    assert [each.number for each in review.mistakes()] == [6, 3, 2]


def test_a_first_move_that_gives_the_game_to_the_swap_is_a_turning_move(club):
    host, guest = club.game(options="-size=5")
    play((host, guest), "c3 swap a1 b4")
    guest.reply("resign").unread()
    host.unread()
    host.reply("review")
    name = club.store.reviews.queue()[0]
    swap = Judgement(0.9, moves={"swap": 0.9})
    judgements = [Judgement(0.5), swap, *(Judgement(chance) for chance in (0.1, 0.9, 0.1))]
    club.runner.perform(partial(finish_review, name=name, judgements=judgements))
    club.flush()
    mail = host.expect("review", said("reviews.move", number=1, played="c3"), "50%", "10%")
    assert mail["X-PBeM-Mistakes"] == "1"


def test_an_analysis_names_the_proven_move_of_a_line_that_was_not_played(club):
    host, guest = finished(club)
    host.reply("Analyze 2 b2, b3 C1").expect_nothing()
    guest.reply("analyse 0").expect_nothing()
    club.restart()
    run_reviews(club)
    line = Review.of("hex", {"size": 4, "noswap": True}, ["a1", "c2", "b2", "b3", "c1"])
    proven = said("reviews.chance", side="White")
    mail = host.expect("review", proven, said("reviews.analysis", command="analyse 2 b2 b3 c1"))
    assert line.positions[-1].diagram() in mail.text
    best = re.search(r'"(\w+)": 100%', guest.expect("review").words)[1]
    assert best in ("d1", "c2", "b3", "a4")
    assert club.store.analyses.select("") == []


def test_an_analysis_helps_with_no_running_game_and_takes_only_legal_lines(club):
    host, guest = finished(club)
    result = host.last
    host.reply("analyse 9").expect("error", said("refusals.no_such_move", count=8))
    host.reply("analyse 2 a1").expect("error", said("refusals.illegal_move_given"))
    running = club.game("hex", "-size=4 -noswap", ("ann", "bob"))
    play(running, "b2 b3")
    running[0].reply("analyse 1").expect("error", said("refusals.review_of_running_game.number"))
    for line in ("b2 b3", "c3 c2"):
        refused = host.reply(f"analyse 0 {line}", to=result)
        refused.expect("error", said("refusals.review_of_private_game"))
    assert club.store.analyses.waiting() == []
    for at in range(MOST_WAITING):
        host.reply(f"analyse {at}", to=result).expect_nothing()
    host.reply("analyse 7", to=result).expect("error", said("refusals.too_many_analyses"))
    guest.reply("analyse 7").expect_nothing()

"""The operator's mail to all members, written a few at a time."""

from pbem.features.operator.admin import CannotDo
from pbem.features.tasks import task
from pbem.store.upkeep import players_after
from pbem.transaction import Transaction

_AT_A_TIME = 4
LONGEST_TEXT = 20_000
_LONGEST_SUBJECT = 150


def announce(tx: Transaction, text: str) -> None:
    """The first line is the subject."""
    subject, *body = text.strip().splitlines() or [""]
    if not body or len(subject) > _LONGEST_SUBJECT:
        raise CannotDo(
            f"give a subject of up to {_LONGEST_SUBJECT} characters on the first line,"
            " and the text below it"
        )
    if len(text) > LONGEST_TEXT:
        raise CannotDo(f"an announcement may have at most {LONGEST_TEXT} characters")
    if subject.lower().startswith("subject:"):
        subject = subject.partition(":")[2]
    _tell_members.schedule(tx, subject.strip(), "\n".join(body).strip("\n"), after=0)


@task("announce", low_priority=True)
def _tell_members(tx: Transaction, subject: str, text: str, after: int) -> None:
    players = players_after(tx.store, after, _AT_A_TIME)
    for player in players:
        if player.kind == "member":
            tx.tell(player, "operator.announcement", title=subject, text=text)
    if players:
        _tell_members.schedule(tx, subject, text, after=players[-1].number)

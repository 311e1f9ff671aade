"""The test mails that `pbem check` sends us, and the note that they came."""

from pbem.club.parsed_mail import ParsedMail
from pbem.store.store import Store

SUBJECT = "pbem check "
_AWAITED = "awaited_probes"


def is_probe(letter: ParsedMail) -> bool:
    return letter.subject.startswith(SUBJECT)


def await_probes(store: Store, subjects: list[str]) -> None:
    store.meta.set(_AWAITED, subjects)


def awaited_probes(store: Store) -> list[str]:
    return list(store.meta.get(_AWAITED) or ())


def note_probe(store: Store, letter: ParsedMail) -> None:
    if letter.subject in (awaited := awaited_probes(store)):
        await_probes(store, [subject for subject in awaited if subject != letter.subject])

"""Lists of entrants as people paste them. No entrant learns another's address."""

import pytest

from tests.conversation.test_collected_mails import FOLDER

LISTS = [
    "Ida Ash <{a}>\nTom Birch <{b}>\nLi Cedar <{c}>",
    "\n{a}\n\n{b}\n\n{c}",
    "- {a}\n-{b}\n• {c}",
    "1. Ida Ash <{a}>\n2) Birch, Tom <{b}>\n3 li cedar <{c}>",
    "Name\tEmail\nIda Ash\t{a}\nMember\t{b}\nLi Cedar\t{c}",
    "Ida Ash, {a}\nTom van der Birch {b}\n{c} (Li Cedar)",
    "Ida Ash;{a};1500\nTom: {b}\n李 - {c}",
    "Ida Ash\n{a}\nTom Birch\n{b}\n\nLi Cedar\n{c}",
    "Please invite these people:\n\n{a},\n{b},\n{c}.",
    '"Ash, Ida" <{a}>; Tom <{b}<mailto:{b}>> and\nLi Cedar <{c}>',
    "ida van der ash <{a}>\ntom birch {b}\nli {c}",
    "{a} (can only play on weekends)\n{b},\nand {c}.",
    *(path.read_text().partition("\n")[2] for path in sorted(FOLDER.glob("open/entrants-*.txt"))),
]


def guests_of(club):
    guests = {name: club.person(f"{name}.guest") for name in "abc"}
    return guests.values(), {name: guest.address for name, guest in guests.items()}


@pytest.mark.parametrize("in_subject", [False, True])
@pytest.mark.parametrize("entrants", LISTS)
def test_all_are_invited_and_each_sees_only_the_message(club, entrants, in_subject):
    host, member, (guests, addresses) = club.member("host"), club.member("member"), guests_of(club)
    text = f"{entrants.format(**addresses)}\n\nBring cake!"
    if in_subject:
        host.write(text, Subject="hex tournament -size=5")
    else:
        host.write(f"hex tournament -size=5\n{text}")
    assert len(club.store.tournaments.get(1).guests.invited) == 3
    member.expect_nothing()
    for guest in guests:
        text = guest.expect("invite", "Bring cake!").text
        assert "Birch" not in text and ".guest@" not in text.replace(guest.address, "")


@pytest.mark.parametrize(
    ("text", "invited"),
    [
        ("\nann\nbob\ncy", "ann bob cy"),
        ("\n\nAnn\nBob\nCy\n\nSee you\ndan", "ann bob cy"),
        ("\n* ann\n* bob\n\nDan", "ann bob"),
        (" ann\nBob <bob@example.org>\nDan", "ann bob"),
        (" Ann <ann@example.org>, Dan\nBob <bob@example.org>", "ann bob"),
        (" ann bob\n\ndan", "ann bob"),
    ],
)
def test_a_column_of_ids_is_read_and_a_signature_is_not(club, text, invited):
    host, *_ = map(club.member, ("host", "ann", "bob", "cy", "dan"))
    host.write(f"hex tournament{text}")
    numbers = club.store.tournaments.get(1).guests.invited
    assert [club.store.players.get(number).handle for number in numbers] == invited.split()


@pytest.mark.parametrize("command", ["tournament invite 1 {a}", "tournament remind 1"])
def test_a_sentence_with_an_entrants_address_is_held_back(club, command):
    host, ((a, _, _), addresses) = club.member("host"), guests_of(club)
    host.write(
        f"hex tournament {addresses['b']} {a.address if 'remind' in command else ''}"
    ).unread()
    a.unread()
    text = f"{command}\nI also asked {{b}} to come along.\nWrite to me at {host.address} soon."
    host.write(text.format(**addresses)).expect("info", "I also asked")
    assert addresses["b"] not in a.expect("invite", "Write to me").text


def test_a_challenge_with_a_list_invites_nobody(club):
    host, (guests, addresses) = club.member("host"), guests_of(club)
    host.write(f"hex challenge\n{LISTS[0].format(**addresses)}").expect("error")
    assert not any(guest.inbox for guest in guests)


def test_a_long_list_is_read_whole(club):
    host = club.member("host")
    lines = "\n".join(f"Pat Example <pat.example.{n}@example.org>" for n in range(150))
    host.write(f"hex tournament\n{lines}").expect("info", "pat.example.149@")

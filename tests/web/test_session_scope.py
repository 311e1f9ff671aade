"""A forwarded invitation, or a mailbox that was given up, is no key to an account."""

import re
from urllib.parse import urlsplit

from tests.live import Player
from tests.web.test_sign_in import link_of, person
from tests.web.visiting import Events, Visitor, add_board, arranging

JSON = {"Accept": "application/json"}


def test_an_invitations_button_signs_in_for_that_board_alone(daemon, site):
    host, friend = Visitor.signed_in(daemon, "inviter"), Visitor(site)
    form = {"game": "hex", "against": "friend", "opponent": "new@example.org", "private": "on"}
    path = host.post("/new", second="on", **form).headers["Location"][1:]
    invitation = Player(daemon, "new@example.org").expect("invite")
    friend.post(urlsplit(re.search(r"\S+/login/\S+", invitation.text)[0]).path)
    with arranging(daemon) as tx:
        hidden, public = (
            add_board(tx, "hex", handles=("new", "inviter"), private=private).number
            for private in (True, False)
        )

    played = friend.post(path, JSON, text="c3\nHello", revision=0).json
    assert (played["moves"], played["next"]) == (["c3"], None)
    with Events(friend, path) as events:
        events.next()
        host.post(path, JSON, text="d4", revision=1)
        assert events.next()["moves"] == ["c3", "d4"]
    assert not friend.is_signed_in
    assert friend.get(f"/board/{hidden}").status == 404
    assert friend.post(f"/board/{public}", JSON, text="c3", revision=0).status == 401
    assert friend.post("/new", game="hex").status == 401
    for text in ("list", "vacation 30", "logout", f"hex show {hidden}", f"hex resign {public}"):
        assert friend.post(path, JSON, text=text, revision=2).status == 403
    revision = friend.post(path, JSON, text="resign", revision=2).json["revision"]
    assert friend.post(path, JSON, text="rematch", revision=revision).status == 403
    friend.post("/logout")
    assert friend.get(path).status == 404


def test_a_new_address_ends_the_old_mailboxs_links_sessions_and_questions(daemon, site):
    old, new = person(daemon, "mover"), Player(daemon, "moved@example.org")
    browser = Visitor.signed_in(daemon, "mover")
    old.write("login")
    link = link_of(old)
    old.write("change id taken")
    question = old.expect("confirm")
    old.write(f"change address {new.address}")
    old.expect("confirm")
    old.reply("yes")
    old.expect("info")
    new.expect("confirm")
    new.reply("yes")
    new.expect("info")

    assert not browser.is_signed_in and Visitor(site).post(link).status == 410
    old.reply("yes", to=question)
    new.expect("error")

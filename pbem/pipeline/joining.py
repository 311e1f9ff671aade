"""What someone with no session can do on the site: play the computer, and sign in or join."""

from contextlib import suppress

from pbem.addresses import folded, is_listed
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.features.accounts.identity import admit, new_player
from pbem.features.accounts.language import learn_language
from pbem.features.accounts.sessions import open_session, send_link
from pbem.features.budget import note_dropped_answer
from pbem.features.challenges import invite_links, visitors
from pbem.features.puzzles.lessons import note_lessons_done
from pbem.pipeline import rate_limits
from pbem.pipeline.page import give_command
from pbem.store.sessions import SignIn
from pbem.transaction import Transaction


def play_as_visitor(
    tx: Transaction, *, challenge: str, session: str, network_address: str
) -> tuple[str, int]:
    """Returns the visitor's session, and the board that this challenge to the computer opened."""
    if tx.config.members is not None:
        raise Refusal("pipeline.not_signed_in")
    visitors.count_game(tx, network_address)
    if (visitor := visitors.visitor_with(tx.store, session, tx.now)) is None:
        visitor = visitors.new_visitor(tx)
        session = open_session(tx, visitor)
    (board,) = give_command(tx, visitor, text=challenge, nonce="")
    visitors.delete_unless_kept.schedule_in(tx, visitors.BOARD_LIFE, board)
    return session, board


def mail_link_and_code(
    tx: Transaction, *, asked: SignIn, browser: str, network_address: str
) -> bool:
    """Anyone can type an address. So the visitors pay for this, and learn nothing of its owner.

    False if they have had their share. A refusal would also undo the note for the operator.
    """
    if not rate_limits.spend_for_visitor(tx, network_address, asked.address):
        note_dropped_answer(tx)
        return False
    player = tx.store.players.by_address(asked.address)
    asked = asked._replace(address=(player and player.address) or asked.address)
    if _may_sign_in(tx, asked.address, player):
        link = invite_links.open_link(tx.store, asked.arrival.invite_link or "", tx.now)
        inviter = tx.store.players.get(link.player).handle if link else ""
        tx.news.answered.add(asked.address)
        member = player.number if player and player.kind == "member" else None
        send_link(tx, asked, member, browser, inviter)
    return True


def use_link(tx: Transaction, *, link: str, session: str) -> str:
    """Opens that session, and returns the path of the page to go to."""
    if (asked := tx.store.sessions.by_link(link, tx.now)) is None:
        raise Refusal("accounts.link_used_up")
    tx.store.sessions.spend_link(link)
    return _sign_in(tx, asked, session)


def use_code(tx: Transaction, *, browser: str, code: str, session: str) -> str | None:
    """None for a wrong code. A refusal would also undo the count of guesses."""
    asked = tx.store.sessions.spend_code(browser, code, tx.now)
    return _sign_in(tx, asked, session) if asked else None


def _may_sign_in(tx: Transaction, address: str, player: Player | None) -> bool:
    is_former = player is not None and folded(player.address or "") != folded(address)
    is_shut_out = rate_limits.is_shut_out(tx, Actor(address, player.number if player else None))
    return is_listed(address, tx.config.members) and not (is_former or is_shut_out)


def _sign_in(tx: Transaction, asked: SignIn, session: str) -> str:
    player, arrival = tx.store.players.by_address(asked.address), asked.arrival
    if not _may_sign_in(tx, asked.address, player):
        raise Refusal("accounts.link_used_up")
    player = player or new_player(tx, asked.address, "member")
    admit(tx, player)
    learn_language(tx, player, tx.news.language)
    rate_limits.give_links_back(tx, asked.address)
    open_session(tx, player, token=session)
    visitors.hand_over_games(tx, arrival.visitor or 0, player)
    note_lessons_done(tx, player, names=arrival.lessons)
    if arrival.invite_link:
        with suppress(Refusal), tx.attempt():  # The link's own page then says why.
            return f"board/{invite_links.use_link(tx, player, token=arrival.invite_link)}"
    return arrival.path

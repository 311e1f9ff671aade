"""From the news of one transaction to finished mails."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple

from pbem.addresses import address_digest, encoded_domain
from pbem.club.keys import Key, Keyring, Purpose
from pbem.club.outgoing import Outgoing
from pbem.club.player import Language, Player
from pbem.config import Config
from pbem.languages.catalogues import ENGLISH
from pbem.outbound import headers, markup, mime
from pbem.outbound.board_news import notices_about
from pbem.outbound.events import BoardEvent, ChatMessage, Footnote, News, Notice
from pbem.outbound.last_result import LastResultCache
from pbem.outbound.view import BoardView
from pbem.outbound.wording import Wording, language_read, wordings
from pbem.pictures.png import render_png
from pbem.rules.scene import Scene
from pbem.store.store import Store

_picture_of = LastResultCache(lambda position: _painted(position.scene()))
_PICTURES_AT_ONCE = 2
"""Pictures take most of a mail's time, so a transaction leaves any more of them for later."""


class RenderedMail(NamedTuple):
    """A finished mail, and what must be stored with it before the next one is rendered."""

    mail: Outgoing
    starts_thread: str | None
    """Its Message-ID, if it is the first mail to this player about this board."""
    welcomes: Player | None
    with_pictures: Callable[[], bytes] | None
    """Builds the whole mail at any later time, if `mail` is only its plain text."""


class Renderer:
    """Turns a transaction's news into mails, with their keys, headers and pictures."""

    def __init__(self, config: Config, store: Store, keyring: Keyring, rng: Random) -> None:
        self._config, self._store, self._keyring, self._rng = config, store, keyring, rng
        self._wording_in = wordings(config, page_url=self._page_url, accept_url=self._accept_url)
        self.leaves_pictures_for_later = False
        self._pictures = 0

    def mails(self, news: News, now: float) -> Iterator[RenderedMail]:
        self._pictures = 0
        footnotes = [event for event in news.events if isinstance(event, Footnote)]
        for notice in self._notices(news):
            own = [
                note
                for note in footnotes
                if note.to.address == notice.to.address and note.board in (None, notice.board)
            ]
            footnotes = [note for note in footnotes if note not in own]
            yield from self._mail(notice, own, news, now)
        while first := next((n for n in footnotes if not (n.board or n.is_optional)), None):
            own = [note for note in footnotes if note.to == first.to]
            footnotes = [note for note in footnotes if note not in own]
            board = next(filter(None, (note.alone_with for note in own)), None)
            alone = Notice(first.to, f"footnotes.{first.kind}", first.facts, board=board)
            yield from self._mail(alone, [note for note in own if note is not first], news, now)

    def _notices(self, news: News) -> Iterator[Notice]:
        """In the order of events, each board's where its last event stands."""
        by_board = news.by_board()
        last = {(each.to, each.wording): each for each in news.events if isinstance(each, Notice)}
        for event in news.events:
            if isinstance(event, Notice):
                if not event.replaces_earlier or event is last[event.to, event.wording]:
                    yield event
            elif isinstance(event, BoardEvent | ChatMessage) and event is by_board[event.board][-1]:
                events = by_board[event.board]
                notices = notices_about(
                    self._store,
                    self._store.boards.get(event.board),
                    [each for each in events if isinstance(each, BoardEvent)],
                    [each for each in events if isinstance(each, ChatMessage)],
                )
                yield from (n for n in notices if (n.to.player, n.board) not in news.on_page)

    def _mail(
        self, notice: Notice, footnotes: list[Footnote], news: News, now: float
    ) -> Iterator[RenderedMail]:
        address = notice.to.address
        player = self._store.players.get(notice.to.player) if notice.to.player else None
        is_answer = address in news.answered
        if address is None or not _may_write(player, notice, is_answer):
            return
        view = self._view(notice, player, now)
        key = self._keyring.write(_key_for(notice, view, news.kept_key))
        newcomer = player if player and not player.welcomed else None
        root = self._store.boards.thread_of(notice.to.player or 0, notice.board or 0)
        wording, body = self._worded_body(notice, player, view, news)
        blocks = self._blocks(wording, body, notice, footnotes, newcomer, view, is_first=not root)
        subjects = [block.text for block in blocks if block.kind == "subject"]
        subject = view.board.title if view else subjects[0]
        head = headers.basic_headers(
            self._config, address, subject, key, notice.event, now, is_answer=is_answer
        )
        head |= self._thread_headers(key, root, news.answered_id if is_answer else None)
        if view:
            head |= headers.board_headers(view)
        head |= {"Content-Language": wording.language, **notice.headers}
        if notice.unsubscribe:
            # The digest lets the key work after its player has been erased.
            digest = address_digest(address) if notice.unsubscribe == Purpose.QUIT_ALL else 0
            leaving = self._keyring.write(
                Key(notice.unsubscribe, notice.to.player or 0, question=digest)
            )
            head |= headers.unsubscribe_headers(self._config, leaving)
        blocks = markup.between_marks([block for block in blocks if block.kind != "subject"])
        url = partial(headers.reply_url, self._config, key, subject)
        blocks = [b._replace(extra=url(b.extra)) if b.kind == "button" else b for b in blocks]
        content, later = self._content(wording, head, blocks, notice, player, view)
        starts_thread = None if root else head["Message-ID"]
        yield RenderedMail(
            _outgoing(address, content, notice, view), starts_thread, newcomer, later
        )

    def _view(self, notice: Notice, reader: Player | None, now: float) -> BoardView | None:
        if notice.board is None:
            return None
        board = self._store.boards.get(notice.board)
        return BoardView(
            self._store, board, reader, now, position=notice.position, all_moves=notice.all_moves
        )

    def _worded_body(
        self, notice: Notice, player: Player | None, view: BoardView | None, news: News
    ) -> tuple[Wording, str]:
        """In its reader's language. Until they know how to change that, it says how."""
        known = player.preferences.language if player else Language()
        is_answer = notice.to.address in news.answered
        if notice.wording.startswith("operator."):
            known = Language(ENGLISH, "choice")
        elif is_answer and (news.language.outranks(known) or news.language.source == "choice"):
            known = news.language
        wording = self._wording_in(language_read(self._config, known))
        body = wording.say(notice.wording, notice.facts, view)
        is_first = not (player and player.welcomed) or (is_answer and news.has_new_language)
        if is_first and known.source != "choice" and notice.wording != "language.listed":
            body += "\n\n" + wording.say("language.choices", {"but": wording.language})
        return wording, body

    def _blocks(
        self,
        wording: Wording,
        body: str,
        notice: Notice,
        footnotes: list[Footnote],
        newcomer: Player | None,
        view: BoardView | None,
        *,
        is_first: bool,
    ) -> list[markup.Block]:
        facts = {
            "body": body,
            "event": notice.event,
            "asks": notice.question != 0,
            "is_brief": notice.is_brief,
            "is_first": is_first,
            "footnotes": footnotes,
            "newcomer": newcomer,
            "url": view and self._page_url(view),
        }
        return markup.blocks_of(wording.say("mail.whole", facts, view))

    def _accept_url(self, view: BoardView) -> str | None:
        if not (self._config.plays_on_page and view.is_invited):
            return None
        address = view.players[1 - view.board.challenger].address or ""
        token = self._keyring.acceptance_token(view.board.number, address)
        return f"{self._config.web_url}/login/{token}"

    def _page_url(self, view: BoardView) -> str | None:
        board, site = view.board, self._config.web_url
        if site is None:
            return None
        token = "" if board.is_visible_to(None) else f"?t={self._keyring.view_token(board.number)}"
        url = f"{site}/board/{board.number}{token}"
        if view.seat is None or board.stage != "open":
            return url
        # Links get shared, so this key answers no question, and counts only with the player's From.
        key = Key(Purpose.BOARD, board.players[view.seat], board.number, board.revision)
        # A fragment reaches no server's log. The page needs the revision to notice an old key.
        return f"{url}#{self._keyring.write(key)}.{board.revision}.{view.seat}"

    def _thread_headers(self, key: str, root: str | None, parent: str | None) -> dict[str, str]:
        domain = encoded_domain(self._config.domain)
        message_id, key_id = (
            self._keyring.message_id(key, self._rng.randbytes(5), domain) for _ in range(2)
        )
        return {"Message-ID": message_id} | headers.thread_headers(root, parent, key_id)

    def _content(
        self,
        wording: Wording,
        head: dict[str, str],
        blocks: list[markup.Block],
        notice: Notice,
        player: Player | None,
        view: BoardView | None,
    ) -> tuple[bytes, Callable[[], bytes] | None]:
        unique, text = self._rng.randbytes(9).hex(), markup.as_text(blocks)
        assemble = partial(mime.assemble, head, text, attachments=notice.attachments, unique=unique)
        if player and not player.preferences.pictures:
            return assemble(html=None, pictures={}), None
        names = [block.extra for block in blocks if block.kind == "picture"]
        painters = {
            f"{name}.{unique}@pbem": self._painter(wording, name, notice, view) for name in names
        }

        def with_pictures() -> bytes:
            painted = {content_id: paint() for content_id, paint in painters.items()}
            sizes = [(content_id, width) for content_id, (_, width) in painted.items()]
            html = wording.html(blocks, dict(zip(names, sizes, strict=True)))
            pictures = {content_id: png for content_id, (png, _) in painted.items()}
            return assemble(html=html, pictures=pictures)

        self._pictures += len(names)
        if names and self._pictures > _PICTURES_AT_ONCE and self.leaves_pictures_for_later:
            return assemble(html=None, pictures={}), with_pictures
        return with_pictures(), None

    def _painter(
        self, wording: Wording, name: str, notice: Notice, view: BoardView | None
    ) -> Callable[[], tuple[bytes, int]]:
        if name in notice.scenes:
            return partial(_painted, notice.scenes[name])
        if name in wording.examples:
            return partial(_painted, wording.examples[name].scene())
        number = int(name.rpartition("-")[2])
        return partial(
            _picture_of, view.position if view else self._store.boards.get(number).position
        )


def _painted(scene: Scene) -> tuple[bytes, int]:
    return render_png(scene), scene.width


def _outgoing(address: str, content: bytes, notice: Notice, view: BoardView | None) -> Outgoing:
    to_move = view.board if view and view.your_turn and view.is_current else None
    clock_waits = to_move and to_move.clock and to_move.clock.since is None
    return Outgoing(
        address,
        content,
        urgent=notice.urgent or (to_move is not None and notice.event in ("board", "reminder")),
        player=notice.to.player,
        board=notice.board,
        starts_clock_at=to_move.revision if to_move and clock_waits else None,
    )


def _may_write(player: Player | None, notice: Notice, is_answer: bool) -> bool:
    if player is None or notice.despite_stop:
        return True
    return player.gets_mail or (
        is_answer and not (player.stopped or player.banned or player.is_visitor)
    )


def _key_for(notice: Notice, view: BoardView | None, kept: Key | None) -> Key:
    player = notice.to.player or 0
    if view is None:
        if kept and kept.player == player and not notice.purpose:
            return kept
        return Key(notice.purpose or Purpose.PLAIN, player, 0, notice.revision, notice.question)
    board, question = view.board, notice.question
    # A mail that shows another position tells of no offer, so its "ok" must not accept one.
    if not question and view.is_current and board.offer and view.seat == 1 - board.offer.seat:
        question = board.offer.question
    purpose = notice.purpose or (Purpose.INVITE if view.is_invited else Purpose.BOARD)
    return Key(purpose, player, board.number, board.revision, question)

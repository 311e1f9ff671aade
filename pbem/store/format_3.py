"""The step from format 2 to format 3."""

from sqlite_utils import Database

_STATEMENTS: tuple[str, ...] = (
    """CREATE TABLE withheld_mail (id INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE,
        line TEXT NOT NULL, payer TEXT NOT NULL, share REAL NOT NULL, board INTEGER)""",
    "ALTER TABLE outbox_sent DROP COLUMN low_priority",
    "ALTER TABLE tasks ADD COLUMN payer TEXT",
    "ALTER TABLE questions ADD COLUMN language JSON TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE addresses ADD COLUMN signs INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE assignments ADD COLUMN had_help INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE sessions ADD COLUMN board INTEGER",
    # Format 2 let a former mailbox stay signed in. Keep the sessions and links that began
    # when the mail log shows the player at their present address.
    """DELETE FROM sessions WHERE NOT EXISTS (
        SELECT 1 FROM mail_log JOIN players ON players.number = mail_log.player
        WHERE mail_log.player = sessions.player AND mail_log.address = players.address
        AND outcome = 'sent' AND detail != 'confirm'
        AND at <= sessions.until - iif(sessions.kind = 'link', 3600, 365 * 86400) + 1)""",
    # An invitation's button signed in for everything. Such a session is its player's oldest.
    """UPDATE sessions SET board = (
        SELECT min(boards.number) FROM boards JOIN players ON players.number = sessions.player
        WHERE accepted AND iif(challenger, first, second) = players.number
        AND (opened_at = joined_at OR 'board ' || boards.number IN (
            SELECT occasion FROM invitations WHERE stranger))
        AND NOT EXISTS (SELECT 1 FROM mail_log WHERE player = players.number
            AND outcome = 'received' AND detail = 'accept ' || boards.number))
    WHERE kind = 'session' AND until = (
        SELECT min(until) FROM sessions AS own WHERE player = sessions.player AND kind = 'session')
    """,
    """CREATE TABLE sign_ins (link BLOB UNIQUE, browser BLOB, code BLOB, address TEXT NOT NULL,
        player INTEGER, arrival JSON TEXT NOT NULL, guesses INTEGER NOT NULL,
        until REAL NOT NULL)""",
    """INSERT INTO sign_ins SELECT hash, NULL, NULL, address, player, '{}', 0, until
        FROM sessions JOIN players ON number = player WHERE sessions.kind = 'link'""",
    "DELETE FROM sessions WHERE kind = 'link'",
    "ALTER TABLE sessions DROP COLUMN kind",
    # Nobody asked for a private game to be rated, and the ratings would show its result.
    *(
        f"UPDATE {table} SET terms = json_set(terms, '$.rated', json('false'))"
        f" WHERE json_extract(terms, '$.private') AND {is_unfinished}"
        for table, is_unfinished in (
            ("boards", "stage != 'over'"),
            ("tournaments", "stage IN ('entering', 'playing')"),
            ("seeks", "true"),
        )
    ),
    "ALTER TABLE seeks RENAME TO old_seeks",
    """CREATE TABLE seeks (
        number INTEGER PRIMARY KEY, player INTEGER NOT NULL REFERENCES players, game TEXT NOT NULL,
        variant TEXT NOT NULL, terms JSON TEXT NOT NULL, wanted INTEGER NOT NULL,
        posted_at REAL NOT NULL, ratings JSON TEXT NOT NULL, token TEXT UNIQUE,
        seat INTEGER NOT NULL, board INTEGER)""",
    "INSERT INTO seeks SELECT NULL, *, NULL, 0, NULL FROM old_seeks",
    "DROP TABLE old_seeks",
    "CREATE INDEX seeks_by_age ON seeks (posted_at)",
    "CREATE INDEX seeks_by_player ON seeks (player)",
    "INSERT INTO meta SELECT 'last_seek', count(*) FROM seeks",
    """CREATE TABLE analyses (number INTEGER PRIMARY KEY, player INTEGER NOT NULL,
        board INTEGER NOT NULL, at INTEGER NOT NULL, tried JSON TEXT NOT NULL,
        by_mail INTEGER NOT NULL, judgement JSON TEXT NOT NULL)""",
    "CREATE INDEX analyses_by_player ON analyses (player)",
    "CREATE INDEX waiting_analyses ON analyses (number) WHERE judgement = 'null'",
)


def migrate(db: Database) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)

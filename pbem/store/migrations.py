"""The stored format, as the steps that build it.

A released step is never edited or renamed: add another, and raise FORMAT_VERSION.
"""

import secrets

from sqlite_utils import Database, Migrations

from pbem.store import competitions_migration, format_3, outbox

FORMAT_VERSION = 3
migrations = Migrations("pbem")

_FORMAT_1 = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value JSON TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE players (
    number INTEGER PRIMARY KEY, handle TEXT NOT NULL UNIQUE, address TEXT, kind TEXT NOT NULL,
    joined_at REAL NOT NULL, name TEXT NOT NULL, password_hash TEXT, welcomed INTEGER NOT NULL,
    stopped INTEGER NOT NULL, suspended INTEGER NOT NULL, banned INTEGER NOT NULL, digest_at REAL,
    preferences JSON TEXT NOT NULL, vacation JSON TEXT NOT NULL);
CREATE INDEX players_by_digest ON players (digest_at) WHERE digest_at NOT NULL;
CREATE TABLE handles (handle TEXT PRIMARY KEY, player INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE addresses (
    address TEXT, player INTEGER REFERENCES players, proven INTEGER NOT NULL,
    PRIMARY KEY (address, player)) WITHOUT ROWID;
CREATE UNIQUE INDEX addresses_have_one_owner ON addresses (address) WHERE proven;
CREATE INDEX addresses_by_player ON addresses (player);
CREATE TABLE stops (address TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE blocks (player INTEGER, blocked INTEGER, PRIMARY KEY (player, blocked)) WITHOUT ROWID;

CREATE TABLE boards (
    number INTEGER PRIMARY KEY, game TEXT NOT NULL, setup JSON TEXT NOT NULL, title TEXT NOT NULL,
    first INTEGER NOT NULL REFERENCES players, second INTEGER NOT NULL REFERENCES players,
    challenger INTEGER NOT NULL, terms JSON TEXT NOT NULL, stage TEXT NOT NULL,
    opened_at REAL NOT NULL, changed_at REAL NOT NULL, expires_at REAL NOT NULL,
    accepted INTEGER NOT NULL, revision INTEGER NOT NULL, turn INTEGER NOT NULL,
    clock JSON TEXT NOT NULL, due_at REAL, offer JSON TEXT NOT NULL, plans JSON TEXT NOT NULL,
    end TEXT, winner INTEGER, tournament INTEGER);
CREATE INDEX boards_by_due ON boards (due_at) WHERE due_at NOT NULL;
CREATE INDEX boards_by_game ON boards (game, stage);
CREATE INDEX boards_by_stage ON boards (stage);
CREATE TABLE moves (
    board INTEGER REFERENCES boards, ply INTEGER, seat INTEGER NOT NULL, move TEXT NOT NULL,
    in_full TEXT, played_at INTEGER NOT NULL, PRIMARY KEY (board, ply)) WITHOUT ROWID;
CREATE TABLE seats (
    player INTEGER REFERENCES players, board INTEGER REFERENCES boards, running INTEGER NOT NULL,
    thread TEXT, PRIMARY KEY (player, board)) WITHOUT ROWID;
CREATE INDEX seats_by_running ON seats (player, running);
CREATE TABLE watchers (
    watched TEXT, player INTEGER, every_move INTEGER NOT NULL,
    PRIMARY KEY (watched, player)) WITHOUT ROWID;
CREATE TABLE engine_tasks (
    board INTEGER, kind TEXT, revision INTEGER NOT NULL, due_at REAL NOT NULL,
    PRIMARY KEY (board, kind)) WITHOUT ROWID;
CREATE INDEX engine_tasks_by_due ON engine_tasks (due_at);

CREATE TABLE questions (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, player INTEGER, address TEXT NOT NULL,
    asked_at REAL NOT NULL, board INTEGER, commands JSON TEXT NOT NULL, message TEXT NOT NULL,
    name TEXT NOT NULL, revisions JSON TEXT NOT NULL);
CREATE INDEX questions_by_player ON questions (player, board);
CREATE INDEX questions_by_age ON questions (asked_at);
CREATE TABLE invitations (
    occasion TEXT NOT NULL, inviter TEXT NOT NULL, invitee TEXT NOT NULL,
    stranger INTEGER NOT NULL, answered INTEGER NOT NULL, sent_at REAL NOT NULL);
CREATE INDEX invitations_by_inviter ON invitations (inviter, sent_at);
CREATE INDEX invitations_by_invitee ON invitations (invitee, occasion);
CREATE INDEX invitations_by_age ON invitations (sent_at);

CREATE TABLE ratings (
    player INTEGER REFERENCES players, game TEXT, rating REAL NOT NULL, deviation REAL NOT NULL,
    volatility REAL NOT NULL, rated_at REAL NOT NULL, won INTEGER NOT NULL, lost INTEGER NOT NULL,
    drawn INTEGER NOT NULL, PRIMARY KEY (player, game)) WITHOUT ROWID;
CREATE INDEX ratings_by_rank ON ratings (game, rating DESC);
CREATE TABLE seeks (
    player INTEGER REFERENCES players, game TEXT, variant TEXT, terms JSON TEXT NOT NULL,
    wanted INTEGER NOT NULL, posted_at REAL NOT NULL,
    PRIMARY KEY (player, game, variant)) WITHOUT ROWID;
CREATE INDEX seeks_by_age ON seeks (posted_at);
CREATE TABLE tournaments (
    number INTEGER PRIMARY KEY, game TEXT NOT NULL, options JSON TEXT NOT NULL,
    terms JSON TEXT NOT NULL, organiser INTEGER NOT NULL, starts_at REAL NOT NULL,
    wanted INTEGER NOT NULL, group_size INTEGER NOT NULL, double INTEGER NOT NULL,
    stage TEXT NOT NULL, entrants JSON TEXT NOT NULL, invited JSON TEXT NOT NULL,
    withdrawn JSON TEXT NOT NULL, groups JSON TEXT NOT NULL, winners JSON TEXT NOT NULL);
CREATE INDEX tournaments_by_stage ON tournaments (stage, starts_at);

CREATE TABLE tallies (kind TEXT NOT NULL, subject TEXT NOT NULL, until REAL NOT NULL);
CREATE INDEX tallies_by_subject ON tallies (kind, subject, until);
CREATE INDEX tallies_by_age ON tallies (until);
CREATE TABLE seen (fingerprint BLOB PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX seen_by_age ON seen (until);

INSERT INTO meta VALUES ('format', '1'),
    ('last_player', '0'), ('last_board', '100'), ('last_question', '0'), ('last_tournament', '0');
"""


@migrations()
def format_1(db: Database) -> None:
    db.executescript(_FORMAT_1)
    for statement in outbox.SCHEMA:
        db.execute(statement)
    db.execute(
        "INSERT INTO meta VALUES ('keyring', json_object('secret', ?))", (secrets.token_hex(32),)
    )


@migrations()
def format_2_plain_names(db: Database) -> None:
    for statement in (
        "ALTER TABLE tallies RENAME TO counters",
        "ALTER TABLE boards RENAME COLUMN plans TO conditional_moves",
        "ALTER TABLE boards ADD COLUMN unechoed INTEGER NOT NULL DEFAULT 0",
        "UPDATE meta SET value = '2' WHERE name = 'format'",
    ):
        db.execute(statement)


@migrations()
def format_2_notes(db: Database) -> None:
    db.execute(
        "CREATE TABLE notes (player INTEGER NOT NULL, board INTEGER NOT NULL,"
        " written_at REAL NOT NULL, move_number INTEGER NOT NULL, text TEXT NOT NULL)"
    )
    db.execute("CREATE INDEX notes_by_player ON notes (player, board)")


@migrations()
def format_2_tasks(db: Database) -> None:
    for statement in (
        """CREATE TABLE tasks (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, arguments TEXT NOT NULL,
            low_priority INTEGER NOT NULL, due_at REAL NOT NULL,
            failures INTEGER NOT NULL DEFAULT 0, UNIQUE (name, arguments))""",
        "CREATE INDEX tasks_by_due ON tasks (low_priority, due_at)",
        "ALTER TABLE outbox_lines ADD COLUMN low_priority INTEGER NOT NULL DEFAULT 0",
        "DROP INDEX outbox_lines_by_turn",
        "CREATE INDEX outbox_lines_by_turn"
        " ON outbox_lines (low_priority, urgent_mails > 0, due_at)",
        "ALTER TABLE outbox_sent ADD COLUMN low_priority INTEGER NOT NULL DEFAULT 0",
    ):
        db.execute(statement)


@migrations()
def format_2_sessions(db: Database) -> None:
    db.execute(
        "CREATE TABLE sessions (hash BLOB PRIMARY KEY, kind TEXT NOT NULL,"
        " player INTEGER NOT NULL REFERENCES players, until REAL NOT NULL) WITHOUT ROWID"
    )
    db.execute("CREATE INDEX sessions_by_player ON sessions (player)")


_PUZZLES = """
CREATE TABLE own_puzzles (
    id TEXT PRIMARY KEY, game TEXT NOT NULL, rating INTEGER NOT NULL, puzzle BLOB NOT NULL);
CREATE TABLE puzzle_ratings (
    id TEXT PRIMARY KEY, game TEXT NOT NULL, rating REAL NOT NULL, deviation REAL NOT NULL,
    volatility REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE solver_ratings (
    player INTEGER REFERENCES players, game TEXT, rating REAL NOT NULL, deviation REAL NOT NULL,
    volatility REAL NOT NULL, rated_at REAL NOT NULL, won INTEGER NOT NULL, lost INTEGER NOT NULL,
    drawn INTEGER NOT NULL, PRIMARY KEY (player, game)) WITHOUT ROWID;
CREATE TABLE assignments (
    number INTEGER PRIMARY KEY, player INTEGER NOT NULL REFERENCES players, game TEXT NOT NULL,
    puzzle TEXT NOT NULL, moves JSON TEXT NOT NULL, result TEXT, UNIQUE (player, game, puzzle));
CREATE TABLE daily_puzzles (
    player INTEGER REFERENCES players, game TEXT, unanswered INTEGER NOT NULL,
    PRIMARY KEY (player, game)) WITHOUT ROWID;
CREATE TABLE reviews (
    id TEXT PRIMARY KEY, game TEXT NOT NULL, setup JSON TEXT NOT NULL, moves JSON TEXT NOT NULL,
    is_mirrored INTEGER NOT NULL, judgements JSON TEXT NOT NULL);
CREATE TABLE review_requests (
    review TEXT NOT NULL REFERENCES reviews, player INTEGER NOT NULL REFERENCES players,
    board INTEGER, UNIQUE (review, player));
INSERT INTO meta VALUES ('last_assignment', '0');
"""


@migrations()
def format_2_puzzles(db: Database) -> None:
    db.executescript(_PUZZLES)


@migrations()
def format_2_delivery(db: Database) -> None:
    for statement in (
        "ALTER TABLE outbox_lines ADD COLUMN waiting_since REAL NOT NULL DEFAULT 0",
        "UPDATE outbox_lines SET waiting_since = coalesce(failing_since, due_at)",
        "ALTER TABLE outbox_lines ADD COLUMN unexplained INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX outbox_lines_unexplained ON outbox_lines (line) WHERE unexplained",
        """CREATE TABLE mail_log (
            player INTEGER, number INTEGER, at INTEGER NOT NULL, outcome TEXT NOT NULL,
            address TEXT NOT NULL, board INTEGER, detail TEXT NOT NULL,
            PRIMARY KEY (player, number)) WITHOUT ROWID""",
    ):
        db.execute(statement)


@migrations()
def format_2_page_play(db: Database) -> None:
    for statement in (
        "ALTER TABLE seats ADD COLUMN on_page INTEGER NOT NULL DEFAULT 0",
        "CREATE TABLE held_mail (player INTEGER, board INTEGER, since REAL NOT NULL,"
        " messages INTEGER NOT NULL, PRIMARY KEY (player, board)) WITHOUT ROWID",
        "CREATE TABLE chat (number INTEGER PRIMARY KEY, board INTEGER NOT NULL,"
        " player INTEGER NOT NULL, text TEXT NOT NULL, withheld INTEGER NOT NULL)",
        "CREATE INDEX chat_by_board ON chat (board)",
        "CREATE TABLE changes (number INTEGER PRIMARY KEY, board INTEGER NOT NULL)",
    ):
        db.execute(statement)


@migrations()
def format_2_competitions(db: Database) -> None:
    competitions_migration.migrate(db)


@migrations()
def format_2_booked_vacations(db: Database) -> None:
    db.execute(
        "CREATE INDEX players_by_vacation ON players (json_extract(vacation, '$.starts_at'))"
    )


@migrations()
def format_2_ladder_places(db: Database) -> None:
    db.execute("ALTER TABLE boards ADD COLUMN ladder_places JSON TEXT NOT NULL DEFAULT '{}'")


@migrations()
def to_format_3(db: Database) -> None:
    format_3.migrate(db)

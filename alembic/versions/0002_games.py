"""A description of each game, from which the views take their names. No hand is rewritten."""

import sqlalchemy as sa
from alembic import op

from storage.first_games import FIRST_GAMES

revision = "0002"
down_revision = "0001"

PHRASES = {
    "sqlite": {"find": "instr", "moves": "json_each(hands.moves)"},
    "postgresql": {
        "find": "strpos",
        "moves": """LATERAL (
            SELECT value, number - 1 AS key
            FROM unnest(CAST(translate(hands.moves, '[]', '{}') AS bigint[]))
            WITH ORDINALITY AS code(value, number)
        )""",
    },
}


def name_of(part: str, code: str) -> str:
    return f"""(
        SELECT name FROM game_names WHERE game = matches.game AND part = '{part}' AND code = {code}
    )"""


FOLD = "FROM {moves} AS move WHERE move.value % 100 = seats.position * 10"
STREET_OF_FOLD = f"(SELECT {name_of('street', 'move.value / 100 % 10')} {FOLD})"

PLAYERS = "(SELECT max(position) + 1 FROM seats AS other WHERE other.hand_id = seats.hand_id)"

STARTING_HAND = """CASE
    WHEN length(cards) != 4 OR cards LIKE '%?%'
        OR matches.game IN (SELECT name FROM games WHERE is_banked) THEN NULL
    WHEN substr(cards, 1, 1) = substr(cards, 3, 1) THEN substr(cards, 1, 1) || substr(cards, 3, 1)
    ELSE CASE
        WHEN {find}('23456789TJQKA', substr(cards, 1, 1))
           > {find}('23456789TJQKA', substr(cards, 3, 1))
        THEN substr(cards, 1, 1) || substr(cards, 3, 1)
        ELSE substr(cards, 3, 1) || substr(cards, 1, 1)
    END || CASE WHEN substr(cards, 2, 1) = substr(cards, 4, 1) THEN 's' ELSE 'o' END
END"""

RESULTS = f"""
CREATE VIEW results AS
SELECT matches.event_id, seats.hand_id, hands.deal, matches.rotation, entries.label AS bot,
       bots.version, seats.position, seats.cards, hands.board, seats.won,
       seats.won * 1.0 / hands.big_blind AS won_bb,
       hands.pot * 1.0 / hands.big_blind AS pot_bb, matches.game,
       {name_of("position", f"{PLAYERS} * 10 + seats.position")} AS position_name,
       {STARTING_HAND} AS starting_hand,
       coalesce({STREET_OF_FOLD}, hands.street) AS last_street,
       hands.showdown AND NOT EXISTS (SELECT 1 {FOLD}) AS saw_showdown
FROM seats
JOIN hands ON hands.id = seats.hand_id
JOIN matches ON matches.id = hands.match_id
JOIN entries ON entries.id = seats.entry_id
LEFT JOIN bots ON bots.id = entries.bot_id
"""

# The kinds of a round of betting have the same codes in every game. Not looking them up saves a
# third of the time of a scan.
ACTIONS = f"""
CREATE VIEW actions AS
SELECT hands.id AS hand_id,
       move.key + 1 AS number,
       street.name AS street,
       move.value / 10 % 10 AS position,
       CASE move.value % 10
           WHEN 0 THEN 'fold' WHEN 1 THEN 'check' WHEN 2 THEN 'call'
           WHEN 3 THEN 'bet' WHEN 4 THEN 'raise' ELSE {name_of("kind", "move.value % 10")}
       END AS kind,
       move.value / 1000 AS amount,
       CASE WHEN move.value % 10 < 5 THEN move.value / 1000 ELSE 0 END * 1.0 / hands.big_blind
           AS amount_bb
FROM hands
JOIN matches ON matches.id = hands.match_id
JOIN {{moves}} AS move ON TRUE
LEFT JOIN game_names AS street
    ON street.game = matches.game AND street.part = 'street' AND street.code = move.value / 100 % 10
"""


def upgrade() -> None:
    text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    games = op.create_table(
        "games",
        sa.Column("name", text, primary_key=True),
        sa.Column("title", text, nullable=False),
        sa.Column("unit", text, nullable=False),
        sa.Column("is_banked", sa.Boolean, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
    )
    game_names = op.create_table(
        "game_names",
        sa.Column("game", text, sa.ForeignKey("games.name"), primary_key=True),
        sa.Column("part", text, primary_key=True),
        sa.Column("code", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),  # the views' columns keep their collation
        sqlite_with_rowid=False,
    )
    played = sa.text("SELECT game FROM events UNION SELECT game FROM matches")
    for name in sorted(FIRST_GAMES.keys() & op.get_bind().scalars(played)):
        game = FIRST_GAMES[name]
        row = {"name": name, "title": game.title, "unit": game.unit, "is_banked": game.is_banked}
        op.bulk_insert(games, [{**row, "details": "{}"}])
        op.bulk_insert(
            game_names,
            [
                {"game": name, "part": part, "code": code, "name": word}
                for (part, code), word in game.names().items()
            ],
        )
    dialect = op.get_context().dialect.name
    for name, view in {"results": RESULTS, "actions": ACTIONS}.items():
        if dialect == "postgresql":  # which keeps the grants on it, and a user's views over it
            view = view.replace("CREATE VIEW", "CREATE OR REPLACE VIEW")
        else:
            op.execute(f"DROP VIEW {name}")
        op.execute(view.format(**PHRASES[dialect]))

"""Spare PostgreSQL the two jobs that took most of the time of storing a match. No row changes.

It checked three foreign keys row by row, which SQLite never does, and it compressed the luck terms,
which barely shrink.
"""

from alembic import op

revision = "0007"
down_revision = "0006"

KEYS = [("hands", "match_id"), ("seats", "hand_id"), ("seats", "entry_id")]


def upgrade() -> None:
    if op.get_context().dialect.name != "postgresql":
        return
    for table, column in KEYS:
        op.execute(f"ALTER TABLE {table} DROP CONSTRAINT IF EXISTS {table}_{column}_fkey")
    for column in ("deal_totals", "luck_terms"):
        op.execute(f"ALTER TABLE match_seats ALTER {column} SET STORAGE EXTERNAL")

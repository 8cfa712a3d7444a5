"""Keep a large tournament's playing statistics, as its leaderboards are kept."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "kept_stats",
        sa.Column("event_id", sa.Integer, sa.ForeignKey("events.id"), primary_key=True),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("styles", sa.Text, nullable=False),
    )

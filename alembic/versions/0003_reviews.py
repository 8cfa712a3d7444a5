"""What judges made of stored hands."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    hand_id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "reviews",
        sa.Column("hand_id", hand_id, sa.ForeignKey("hands.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("judge_version", text, primary_key=True),
        sa.Column("judge", text, nullable=False),
        sa.Column("cost_bb", sa.Float, nullable=False),
        sa.Column("moves", sa.Text, nullable=False),
        sa.Column("charts", sa.LargeBinary, nullable=False),
    )

"""What a course needs. The uploads and jobs that are there become its first assignment's."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "assignments",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("options", sa.Text, nullable=False),
        sa.Column("baselines", sa.Text, nullable=False),
        sa.Column("has_ladder", sa.Boolean, nullable=False),
        sa.Column("deadline", sa.DateTime),
        sa.Column("time_zone", TEXT, nullable=False),
        sa.Column("seed", TEXT, nullable=False),
    )
    op.create_table(
        "markings",
        sa.Column("submission_id", sa.Integer, sa.ForeignKey("submissions.id"), primary_key=True),
        sa.Column("is_final", sa.Boolean, primary_key=True),
        sa.Column("terms", TEXT, primary_key=True),
        sa.Column("event_id", sa.Integer, sa.ForeignKey("events.id")),
        sa.Column("marks", sa.Text),
        sa.Column("error", TEXT),
    )
    op.create_table(
        "extensions",
        sa.Column("assignment_id", sa.Integer, sa.ForeignKey("assignments.id"), primary_key=True),
        sa.Column("team_id", sa.Integer, sa.ForeignKey("teams.id"), primary_key=True),
        sa.Column("deadline", sa.DateTime, nullable=False),
    )
    op.create_table(
        "members",
        sa.Column("id", TEXT, primary_key=True),
        sa.Column("team_id", sa.Integer, sa.ForeignKey("teams.id"), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("email", TEXT, nullable=False),
    )
    op.create_table(
        "starters",
        sa.Column("assignment_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("filename", TEXT, nullable=False),
        sa.Column("archive", sa.LargeBinary, nullable=False),
    )
    for table in ("submissions", "jobs"):
        column = sa.Column("assignment_id", sa.Integer, nullable=False, server_default="1")
        op.add_column(table, column)

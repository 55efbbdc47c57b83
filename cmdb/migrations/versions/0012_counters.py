"""Earlier readings of the PFC and drop counters."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "counter_reading",
        sa.Column("device_id", sa.Integer(), nullable=False),
        sa.Column("time", sa.String(), nullable=False),
        sa.Column("unread", sa.String(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["device_id"], ["device.id"], name=op.f("fk_counter_reading_device_id")),
        sa.PrimaryKeyConstraint("device_id", "time", name=op.f("pk_counter_reading")),
    )

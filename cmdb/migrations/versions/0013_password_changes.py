"""How far each device has come while a credential's password is being changed."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "password_change",
        sa.Column("credential", sa.String(), nullable=False),
        sa.Column("device_id", sa.Integer(), nullable=False),
        sa.Column("stage", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["device_id"], ["device.id"], name=op.f("fk_password_change_device_id")),
        sa.PrimaryKeyConstraint("credential", "device_id", name=op.f("pk_password_change")),
    )

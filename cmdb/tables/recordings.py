"""Sessions on devices, and what each showed."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from cmdb.tables.columns import UtcTime


class RecordingRow(SQLModel, table=True):
    __tablename__ = "recording"
    __table_args__ = ({"sqlite_autoincrement": True},)  # The audit log names recordings that have been pruned.
    id: int = Field(default=None, primary_key=True)
    device_id: int = Field(foreign_key="device.id", index=True)
    user: str
    updated: datetime = Field(sa_type=UtcTime)
    sealed: bytes = b""


class RecordingPartRow(SQLModel, table=True):
    __tablename__ = "recording_part"
    recording_id: int = Field(foreign_key="recording.id", primary_key=True)
    number: int = Field(primary_key=True)
    sealed: bytes

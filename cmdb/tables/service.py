"""The service's jobs, what devices have said of their changes, and the notices on their way out."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from cmdb.tables.columns import UtcTime


class JobRow(SQLModel, table=True):
    __tablename__ = "job"
    __table_args__ = ({"sqlite_autoincrement": True},)  # The audit log cites the number, so it is never used again.
    id: int = Field(default=None, primary_key=True)
    state: str = Field(index=True)
    kind: str
    task: dict[str, Any] = Field(sa_type=JSON)
    origin: str
    asked_by: str
    role: str
    sites: str  # Those that the submitter was limited to, as a JSON list.
    reason: str | None = None
    badge: str | None = None  # What the submitter signed in with, as JSON.
    error: str | None = None
    cancelled_by: str | None = None
    submitted: datetime = Field(sa_type=UtcTime)
    started: datetime | None = Field(default=None, sa_type=UtcTime)
    finished: datetime | None = Field(default=None, sa_type=UtcTime)
    summary: str = ""
    progress: dict[str, int] = Field(default_factory=dict, sa_type=JSON)
    # Until a backup ends: its devices, and the last attempt before it. How far it got follows from the attempts since.
    device_ids: list[int] = Field(default_factory=list, sa_type=JSON)
    after_attempt: int | None = None


class MentionRow(SQLModel, table=True):
    """A device's word that someone changed its config, until a backup has read that change."""

    __tablename__ = "mention"
    device_id: int = Field(primary_key=True, foreign_key="device.id")
    user: str = Field(primary_key=True)  # Empty where nobody is to be credited.
    is_answered: bool = False  # A backup has begun since.


class OutboxRow(SQLModel, table=True):
    __tablename__ = "outbox"
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: int = Field(default=None, primary_key=True)
    channel: str
    state: str = Field(index=True)
    created: datetime = Field(sa_type=UtcTime)
    tries: int = 0
    due: datetime = Field(sa_type=UtcTime)  # The next try, or the last one.
    error: str | None = None
    sealed: bytes = b""

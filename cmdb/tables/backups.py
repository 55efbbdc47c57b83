"""What backups have read, and when they run."""

from datetime import datetime

from sqlalchemy import JSON, Column, UniqueConstraint
from sqlmodel import Field, SQLModel

from cmdb.tables.columns import UtcTime


class StateRow(SQLModel, table=True):
    """The latest that is known of a device, so that listings read no history."""

    __tablename__ = "device_state"
    device_id: int = Field(primary_key=True, foreign_key="device.id")
    version: int | None = None
    indexed_version: int | None = None  # The version that the ports were rebuilt from.
    migrated_to: str | None = None  # The last commit or file taken from another tool's history.
    last_backup_id: int | None = Field(default=None, foreign_key="attempt.id")
    last_success: datetime | None = Field(default=None, sa_type=UtcTime)
    transport: str | None = None
    saved: bool | None = None
    reported: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # Model, version and serial, from commands.
    header: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # The same, from the config's header.
    unread: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # The reason for each output not read.
    neighbors: list[dict[str, str | None]] | None = Field(default=None, sa_column=Column(JSON(none_as_null=True)))


class VersionRow(SQLModel, table=True):
    __tablename__ = "version"
    __table_args__ = (UniqueConstraint("device_id", "number"),)
    id: int = Field(default=None, primary_key=True)
    device_id: int = Field(foreign_key="device.id")
    number: int
    time: datetime = Field(sa_type=UtcTime)
    source: str
    platform: str
    author: str | None = None
    completeness: str
    not_restorable: str | None = None
    lines: int
    chain_start: int  # The full copy that this version is rebuilt from; its own number if it is one.
    digest: bytes = b""
    sealed: bytes = b""


class OutputRow(SQLModel, table=True):
    """The latest answer to each command other than the running config."""

    __tablename__ = "output"
    device_id: int = Field(primary_key=True, foreign_key="device.id")
    kind: str = Field(primary_key=True)
    digest: bytes = b""
    sealed: bytes = b""


class AttemptRow(SQLModel, table=True):
    __tablename__ = "attempt"
    id: int = Field(default=None, primary_key=True)
    device_id: int = Field(foreign_key="device.id", index=True)
    time: datetime = Field(sa_type=UtcTime)
    source: str
    outcome: str
    version: int | None = None
    cause: str | None = None
    reason: str | None = None
    hint: str | None = None


class ScheduleRow(SQLModel, table=True):
    __tablename__ = "schedule"
    name: str = Field(primary_key=True)
    every_seconds: int  # 0 where it has a cron line.
    selectors: list[str] = Field(sa_type=JSON)
    last_run: datetime | None = Field(default=None, sa_type=UtcTime)
    kind: str = Field(default="backup", sa_column_kwargs={"server_default": "backup"})
    cron: str | None = None
    timezone: str | None = None
    framework: str | None = None
    paused: bool = Field(default=False, sa_column_kwargs={"server_default": "0"})
    counted_from: datetime | None = Field(default=None, sa_type=UtcTime)  # The next run is the first after this.

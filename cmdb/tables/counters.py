"""Earlier readings of the PFC and drop counters."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from cmdb.tables.columns import UtcTime


class CounterReadingRow(SQLModel, table=True):
    __tablename__ = "counter_reading"

    device_id: int = Field(primary_key=True, foreign_key="device.id")
    time: datetime = Field(primary_key=True, sa_type=UtcTime)
    unread: str  # The counter commands that gave nothing. Totals are comparable only where these are the same.
    sealed: bytes

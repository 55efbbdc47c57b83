"""How far each device has come while a credential's password is being changed."""

from sqlmodel import Field, SQLModel


class PasswordChangeRow(SQLModel, table=True):
    """A device without one has the old password. The passwords themselves are in the vault."""

    __tablename__ = "password_change"
    credential: str = Field(primary_key=True)
    device_id: int = Field(primary_key=True, foreign_key="device.id")
    stage: str

"""Hides the devices of other sites from every query of a session, so that no query can forget to."""

from collections.abc import Sequence

from sqlalchemy import Connection, event, func, or_, select
from sqlalchemy.orm import ORMExecuteState, with_loader_criteria
from sqlmodel import Session, SQLModel, col

from cmdb.tables import DeviceRow, LinkRow, ModuleRow, PortRow, SiteRow


def session_within(connection: Connection, sites: Sequence[str]) -> Session:
    """With no site named, nothing is hidden."""
    session = Session(connection)
    if not sites:
        return session
    names = [func.lower(site) for site in sites]
    devices = SQLModel.metadata.tables["device"].alias()
    own = select(devices.c.name).where(func.lower(devices.c.site).in_(names))
    shown = {
        DeviceRow: func.lower(DeviceRow.site).in_(names),
        SiteRow: func.lower(SiteRow.name).in_(names),
        PortRow: col(PortRow.device).in_(own),
        ModuleRow: col(ModuleRow.device).in_(own),
        LinkRow: or_(col(LinkRow.a_device).in_(own), col(LinkRow.b_device).in_(own)),
    }
    limits = [with_loader_criteria(row, criterion, include_aliases=True) for row, criterion in shown.items()]

    @event.listens_for(session, "do_orm_execute")
    def narrow(state: ORMExecuteState) -> None:
        state.statement = state.statement.options(*limits)

    return session


def is_hidden(session: Session, device: str) -> bool:
    """For a name that the session did not find."""
    devices = SQLModel.metadata.tables["device"]
    return session.connection().execute(select(devices.c.id).where(devices.c.name == device)).first() is not None

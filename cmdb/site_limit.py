"""Hides the devices of other sites from every query of a session, so that no query can forget to."""

from collections.abc import Sequence

from sqlalchemy import Connection, event, func
from sqlalchemy.orm import ORMExecuteState, with_loader_criteria
from sqlmodel import Session

from cmdb.tables import DeviceRow


def session_within(connection: Connection, sites: Sequence[str]) -> Session:
    """With no site named, nothing is hidden."""
    session = Session(connection)
    if not sites:
        return session
    is_own = func.lower(DeviceRow.site).in_([func.lower(site) for site in sites])
    limit = with_loader_criteria(DeviceRow, is_own, include_aliases=True)

    @event.listens_for(session, "do_orm_execute")
    def narrow(state: ORMExecuteState) -> None:
        state.statement = state.statement.options(limit)

    return session

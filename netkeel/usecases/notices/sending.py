"""Empties the outbox. A notice is marked after it has gone, so a kill in between sends it twice rather than never."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from cmdb import outbox
from collectors import senders
from netkeel.reports.notice_forms import as_body, as_mail
from netkeel.usecases.jobs.presence import only_one
from netkeel.usecases.jobs.tasks import reason_for
from netkeel.usecases.notices import wording
from netkeel.usecases.notices.stored import channel_named, channels_in
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.notices import Channel, Letter, Notice, Passage
from netmodel.people import Right

FIRST_WAIT, LONGEST_WAIT, MOST_TRIES = timedelta(seconds=15), timedelta(hours=1), 32


@dataclass(frozen=True, slots=True)
class Try:
    number: int
    channel: str
    state: Passage
    error: str | None


@needs(Right.ADMINISTER)
def send_due(workspace: Workspace, now: datetime | None = None, most: int | None = None) -> list[Try]:
    """Up to `most` a channel, in order: one that fails holds back the rest. One process sends at a time."""
    with workspace.read() as store:
        channels = [channel for channel in channels_in(store) if outbox.next_letter(store, channel.name)]
    if not channels:
        return []
    with only_one(workspace, "outbox") as is_ours:
        return [one for channel in channels if is_ours for one in islice(_tries(workspace, channel, now), most)]


@needs(Right.ADMINISTER)
def send_test(workspace: Workspace, name: str) -> str | None:
    """At once, and only once. Returns what went wrong."""
    with workspace.read() as store:
        channel = channel_named(store, name)
    line = f"{workspace.actor} asked for this, to see that the channel {name} works."
    _, error = _deliver(channel, wording.notice("test", datetime.now(UTC), "A test of this channel", [line]))
    with workspace.write() as store:
        store.audit("notice.test", name, error or "sent")
    return error


@needs(Right.ADMINISTER)
def list_outbox(workspace: Workspace, states: Sequence[Passage], limit: int) -> list[Letter]:
    """Newest first."""
    with workspace.read() as store:
        return outbox.latest_letters(store, states, limit)


@needs(Right.ADMINISTER)
def retry(workspace: Workspace, name: str | None = None, reason: str | None = None) -> int:
    """Makes all that has not been sent due now, and says how many that is."""
    with workspace.write(reason) as store:
        return outbox.make_due(store, channel_named(store, name).name if name else None)


def _tries(workspace: Workspace, channel: Channel, fixed_now: datetime | None) -> Iterator[Try]:
    while True:
        with workspace.read() as store:
            letter = outbox.next_letter(store, channel.name)
        now = fixed_now or datetime.now(UTC)
        # One that is due further ahead than any wait means that the clock stepped back.
        if letter is None or now < letter.due <= now + LONGEST_WAIT:
            return
        yield _try(workspace, channel, letter, now)


def _try(workspace: Workspace, channel: Channel, letter: Letter, now: datetime) -> Try:
    state, error = _deliver(channel, letter.notice) if letter.notice else (Passage.GIVEN_UP, "it is damaged")
    if state is Passage.WAITING and letter.tries + 1 >= MOST_TRIES:
        state = Passage.GIVEN_UP
    due = now + min(FIRST_WAIT * 2**letter.tries, LONGEST_WAIT) if state is Passage.WAITING else now
    with workspace.write() as store:
        outbox.note_try(store, letter.number, state, error, due)
    return Try(letter.number, channel.name, state, error)


def _deliver(channel: Channel, notice: Notice) -> tuple[Passage, str | None]:
    try:
        if channel.mail:
            senders.send_mail(channel, channel.mail, notice, *as_mail(notice))
        elif channel.url:
            body = as_body(channel.medium, notice)
            headers = senders.signature_headers(channel.secret, notice.id, body) if channel.secret else {}
            senders.post(channel, channel.url, body, headers)
    except Exception as error:
        return Passage.GIVEN_UP if isinstance(error, senders.Unacceptable) else Passage.WAITING, reason_for(error)
    return Passage.SENT, None

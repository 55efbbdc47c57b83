"""`notice`."""

from collections.abc import Sequence
from datetime import UTC, datetime, time
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import CaFile, Json, Reason, Selectors, one_line
from netkeel.cli.output import finish, notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import read_secret, unlocked_store
from netmodel.errors import BadInput
from netmodel.notices import Channel, Medium, NoticeKind, Passage, Security

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace

notice = typer.Typer(name="notice", help="Tell people of changes and failures, by e-mail, webhook, Slack or Teams.")

Name = Annotated[str, typer.Argument(callback=one_line, help="The channel's name.")]
_UNSENT = (Passage.WAITING, Passage.GIVEN_UP)


@notice.command("add")
def add_channel(
    name: Name,
    selectors: Selectors = None,
    email: Annotated[list[str] | None, typer.Option(metavar="ADDRESS", help="Send e-mail to it.")] = None,
    webhook: Annotated[bool, typer.Option("--webhook", help="Post signed JSON to a URL.")] = False,
    slack: Annotated[bool, typer.Option("--slack", help="Post to a Slack incoming webhook.")] = False,
    teams: Annotated[bool, typer.Option("--teams", help="Post to a Teams workflow.")] = False,
    kinds: Annotated[list[NoticeKind] | None, typer.Option("--kind", help="All unless given.")] = None,
    smtp: Annotated[str | None, typer.Option(metavar="HOST[:PORT]", help="The mail server.")] = None,
    sender: Annotated[str | None, typer.Option("--from", metavar="ADDRESS", help="Whom e-mail is from.")] = None,
    username: Annotated[str | None, typer.Option(callback=one_line, help="To log in to the mail server.")] = None,
    security: Annotated[
        Security, typer.Option(help="For e-mail. `none` also allows an http:// URL.")
    ] = Security.STARTTLS,
    ca_file: CaFile = None,
    digest_at: Annotated[str, typer.Option(metavar="HH:MM", help="When the daily digest is sent.")] = "08:00",
    timezone: Annotated[
        str | None, typer.Option("--tz", metavar="ZONE", help="For the digest. This machine's by default.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a channel of that name.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Add a channel. Its URL or password is asked for, or read from a line of standard input."""
    from dataclasses import asdict

    from netkeel.reports.text import plain
    from netkeel.usecases.notices import channels

    medium = _chosen({Medium.EMAIL: email, Medium.WEBHOOK: webhook, Medium.SLACK: slack, Medium.TEAMS: teams})
    if bool(email) != bool(smtp) or bool(email) != bool(sender) or (username and not email):
        raise BadInput("--email, --smtp and --from go together.", hint="Give all three for e-mail, and otherwise none.")
    mail = channels.mail_through(smtp, sender, tuple(email), security, username) if email and smtp and sender else None
    times = _time_of_day(digest_at), channels.zone_or_local(timezone)
    with unlocked_store() as workspace:
        url = None if mail else read_secret("URL", "Give the URL as one line.")
        password = read_secret("Password", "Give the mail password as one line.") if username else None
        chosen = tuple(kinds or NoticeKind), tuple(selectors or ())
        asked = Channel(name, medium, *chosen, mail, url, password, str(ca_file) if ca_file else None, *times)
        added, key = channels.add_channel(
            workspace, asked, reason, in_clear=security is Security.NONE, replacing=replace
        )
    lines = [f"The channel {name} was stored. `netkeel notice test {name}` tries it."]
    lines += [f"Give the receiver this signing key, which is not shown again: {key.reveal()}"] if key else []
    present(as_json, asdict(added) | {"signing_key": key.reveal() if key else None}, map(plain, lines))


@notice.command("list")
def list_channels(as_json: Json = False) -> None:
    """List the channels."""
    from netkeel.reports.text import table
    from netkeel.usecases.notices.channels import list_channels

    with unlocked_store() as workspace:
        found = list_channels(workspace)
    rows = [
        (
            c.name,
            c.medium,
            c.to,
            "all" if c.kinds == tuple(NoticeKind) else c.kinds,
            c.selectors or "all",
            c.digest_at,
            c.failing,
        )
        for c in found
    ]
    headings = ("name", "medium", "to", "kinds", "devices", "digest", "failing")
    present(as_json, found, [table(headings, rows) if rows else "There are none yet. See `netkeel notice add --help`."])


@notice.command("test")
def try_channel(name: Name, as_json: Json = False) -> None:
    """Send a test notice now. Exits with 1 if it cannot be sent."""
    from netkeel.reports.text import plain
    from netkeel.usecases.notices.sending import send_test

    with unlocked_store() as workspace:
        error = send_test(workspace, name)
    message = f"The test was not sent through {name}: {error}." if error else f"The test was sent through {name}."
    present(as_json, {"name": name, "sent": not error, "error": error}, [plain(message)])
    finish(findings=error)


@notice.command("remove")
def remove_channel(name: Name, reason: Reason = None, as_json: Json = False) -> None:
    """Remove a channel, and the notices that wait for it."""
    from netkeel.reports.text import plain
    from netkeel.usecases.notices.channels import remove_channel

    with unlocked_store() as workspace:
        remove_channel(workspace, name, reason)
    present(as_json, {"name": name, "outcome": "removed"}, [plain(f"The channel {name} was removed.")])


@notice.command("outbox")
def show_outbox(
    everything: Annotated[bool, typer.Option("--all", help="Also those that were sent.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many of the latest.")] = 50,
    as_json: Json = False,
) -> None:
    """List the notices that have not been sent. Exits with 1 if one has failed."""
    from netkeel.reports.text import table
    from netkeel.usecases.notices.sending import list_outbox

    with unlocked_store() as workspace:
        letters = list_outbox(workspace, tuple(Passage) if everything else _UNSENT, limit)
    rows = [
        (one.number, one.channel, one.state, one.tries, one.due, one.notice and one.notice.title, one.error)
        for one in letters
    ]
    headings = ("notice", "channel", "state", "tries", "next or last try", "title", "error")
    present(as_json, letters, [table(headings, rows) if rows else "Nothing is waiting."])
    finish(findings=any(one.error for one in letters))


@notice.command("retry")
def retry(
    name: Annotated[str | None, typer.Argument(help="Only this channel's.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Try now all that has not been sent, also what was given up on."""
    from netkeel.usecases.notices.sending import retry

    with unlocked_store() as workspace:
        retry(workspace, name, reason)
        _send(workspace, as_json)


@notice.command("send")
def send(as_json: Json = False) -> None:
    """Look for news and send what is due, as `serve` does: for cron. Exits with 1 if something could not be sent."""
    from netkeel.usecases.notices.watch import look

    with unlocked_store() as workspace:
        blind = look(workspace, datetime.now(UTC))
        _send(
            workspace, as_json, [f"Notices of the kind {kind} could not be worked out: {blind[kind]}" for kind in blind]
        )


def _send(workspace: "Workspace", as_json: bool, faults: Sequence[str] = ()) -> None:
    from netkeel.reports.text import count, plain
    from netkeel.usecases.notices.channels import list_channels
    from netkeel.usecases.notices.sending import send_due

    tries = send_due(workspace)
    sent = sum(one.state is Passage.SENT for one in tries)
    failing = {one.channel: one.error for one in tries if one.error}
    failing |= {one.name: one.failing for one in list_channels(workspace) if one.failing}
    errors = [*faults, *(f"Not sent through {name}: {error}." for name, error in failing.items())]
    present(as_json, {"sent": sent, "tries": tries, "errors": errors}, [plain(f"{count(sent, 'notice')} sent.")])
    notify(*errors)
    finish(findings=errors)


def _chosen(given: dict[Medium, object]) -> Medium:
    media = [medium for medium, value in given.items() if value]
    if len(media) != 1:
        raise BadInput("A channel has one medium.", hint="Give one of --email, --webhook, --slack and --teams.")
    return media[0]


def _time_of_day(text: str) -> time:
    try:
        return datetime.strptime(text, "%H:%M").replace(tzinfo=UTC).time()
    except ValueError:
        raise BadInput(f"{text} is not a time of day.", hint="Write it as 08:00.") from None


COMMANDS: Commands = {Panel.RUN: (notice,)}

"""`recording`."""

import sys
import time
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import Json, Reason, Regex, output_option
from netkeel.cli.output import finish, notify, present, say, show, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.times import Since, Zone, parse_age
from netkeel.cli.unlock import unlocked_store

if TYPE_CHECKING:
    from netkeel.usecases.sessions.recordings import Playback


recording = typer.Typer(name="recording", help="Sessions recorded by `bastion` and `ssh`.")
RecordingId = Annotated[int, typer.Argument(metavar="ID", min=1, max=2**62, help="From `netkeel recording list`.")]
OfDevice = Annotated[str | None, typer.Option("--device", help="Only those on this device.")]
OfUser = Annotated[str | None, typer.Option("--user", help="Only this user's.")]


@recording.command("list")
def list_(
    device: OfDevice = None,
    user: OfUser = None,
    since: Since = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many of the latest.")] = 50,
    zone: Zone = None,
    as_json: Json = False,
) -> None:
    """List the recordings, oldest first."""
    from netkeel.reports.recordings import listing_report, recording_document
    from netkeel.usecases.sessions.recordings import Among, list_recordings

    with unlocked_store() as workspace:
        listing = list_recordings(workspace, Among(device, user, since), limit)
    documents = [
        *map(recording_document, listing.recordings),
        *({"id": n, "state": "damaged"} for n in listing.damaged),
    ]
    present(as_json, documents, listing_report(listing))
    finish(findings=listing.damaged)


@recording.command("show")
def show_(number: RecordingId, reason: Reason = None, as_json: Json = False) -> None:
    """Print a recording as text, with the time of each line."""
    from netkeel.reports.recordings import playback_heading, recording_document, transcript

    playback = _opened(number, "show", reason)
    if as_json:
        lines = [{"seconds": seconds, "text": text} for seconds, text in playback.lines()]
        show_json({**recording_document(playback.recording), "lines": lines, "damage": playback.damage})
    else:
        show(playback_heading(playback.recording), "")
        sys.stdout.write(transcript(playback))
    _finish(playback)


@recording.command()
def play(
    number: RecordingId,
    speed: Annotated[float, typer.Option(min=0.1, max=1000, help="2 is twice as fast.")] = 1.0,
    longest_pause: Annotated[float, typer.Option(min=0, max=86400, metavar="SECONDS", help="Skip the rest.")] = 2.0,
    reason: Reason = None,
) -> None:
    """Replay a recording at its own pace."""
    from netkeel.reports.recordings import frames

    playback, last = _opened(number, "play", reason), 0.0
    for seconds, text in frames(playback):
        time.sleep(max(0.0, min(longest_pause, (seconds - last) / speed)))
        print(text, end="", flush=True)
        last = seconds
    _finish(playback)


@recording.command()
def export(
    number: RecordingId,
    output: Annotated[Path | None, output_option("Write it here, instead of printing it.")] = None,
    reason: Reason = None,
) -> None:
    """Write a recording as asciicast v2, which asciinema plays. The copy is not sealed."""
    from netkeel.reports.recordings import asciicast

    playback = _opened(number, "export", reason)
    if output:
        output.touch(mode=0o600)
        output.write_text(asciicast(playback), encoding="ascii")
        say(f"Wrote {output}.", stderr=True)
    else:
        sys.stdout.write(asciicast(playback))
    _finish(playback)


@recording.command()
def search(
    text: Annotated[str, typer.Argument(help="What a line or a command holds, in any case.")],
    regex: Regex = False,
    device: OfDevice = None,
    user: OfUser = None,
    since: Since = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="The most lines.")] = 200,
    zone: Zone = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Find lines in recordings, newest first. Exits with 1 if there are any."""
    from netkeel.reports.recordings import search_report
    from netkeel.usecases.sessions.recordings import Among, search_recordings

    with unlocked_store() as workspace:
        found = search_recordings(workspace, text, Among(device, user, since), limit, is_regex=regex, reason=reason)
    present(as_json, found, search_report(found))
    finish(findings=found.hits or found.damaged)


@recording.command()
def prune(
    before: Annotated[
        datetime,
        typer.Option(parser=parse_age, metavar="WHEN", help="Those that ended before then: 1y, 6mo, 90d or a date."),
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Remove them. Without it, they are only counted.")] = False,
    zone: Zone = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Remove old recordings. A dry run unless --yes."""
    from netkeel.reports.text import count
    from netkeel.usecases.sessions.recordings import prune_recordings

    with unlocked_store() as workspace:
        numbers = prune_recordings(workspace, before, reason, dry_run=not yes)
    message = f"Removed {count(len(numbers), 'recording')}."
    message = message if yes else f"--yes would remove {count(len(numbers), 'recording')}."
    present(as_json, {"recordings": numbers, "removed": yes}, [message])


def _opened(number: int, purpose: str, reason: str | None) -> "Playback":
    from netkeel.usecases.sessions.recordings import open_recording

    with unlocked_store() as workspace:
        return open_recording(workspace, number, purpose, reason)


def _finish(playback: "Playback") -> None:
    if playback.damage:
        notify(f"It stops early. {playback.damage}")
    finish(findings=playback.damage)


COMMANDS: Commands = {Panel.SECURE: (recording,)}

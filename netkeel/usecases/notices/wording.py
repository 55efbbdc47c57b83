"""Troubles, changes and the digest as notices: of bounded size, and with no control character or line break."""

import re
import uuid
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from netkeel.reports.text import count, printable, some
from netkeel.usecases.investigate.changes import Change, DeviceChange
from netkeel.usecases.notices.troubles import Member, Trouble
from netmodel.notices import Notice, NoticeKind

MOST_CHANGES = 20  # That get a notice each, at one time.
_MOST_MEMBERS, _MOST_LINES, _MOST_DIFF_LINES, _LONGEST_LINE = 25, 100, 300, 400
_BREAKS = re.compile("[\n\u2028\u2029]")


def notice(
    kind: str,
    now: datetime,
    title: str,
    lines: Sequence[str] = (),
    devices: Iterable[str] = (),
    diff: Sequence[str] = (),
) -> Notice:
    shown, named = _bounded(lines, _MOST_LINES), tuple(dict.fromkeys(devices))
    return Notice(uuid.uuid4().hex, kind, now, _one_line(title), shown, named, _bounded(diff, _MOST_DIFF_LINES))


def of_trouble(kind: NoticeKind, now: datetime, trouble: Trouble, members: Sequence[Member], known: int = 0) -> Notice:
    """`known` are those that it hit already."""
    lines = [*_bounded([f"{one.name}: {one.detail}" for one in members], _MOST_MEMBERS)]
    lines += [f"Besides {known:,} that it still concerns."] if known else []
    devices = (name for one in members for name in one.devices)
    return notice(kind, now, _headline(trouble, members), [*lines, *trouble.advice], devices)


def of_changes(now: datetime, changes: Sequence[Change]) -> list[Notice]:
    notices = [_of_change(now, change) for change in changes[:MOST_CHANGES]]
    if rest := [one for change in changes[MOST_CHANGES:] for one in change.devices]:
        lines = [*_bounded(list(map(_made, rest)), _MOST_MEMBERS), "`netkeel changes` shows their diffs."]
        title = count(len(changes) - MOST_CHANGES, "more change")
        notices.append(notice(NoticeKind.CHANGE, now, title, lines, (one.device for one in rest)))
    return notices


def of_digest(
    now: datetime,
    since: datetime,
    devices: int,
    changed: Sequence[str],
    standing: Sequence[tuple[Trouble, Sequence[Member]]],
    blind: Sequence[str],
) -> Notice:
    names = list(dict.fromkeys(changed))
    lines = [
        f"{count(devices, 'device')} watched. Since {_spelt(since)}: {count(len(changed), 'change')}"
        + (f", on {some(names, 12)}." if names else "."),
        *blind,
        *(_headline(trouble, members, 8) for trouble, members in standing),
    ]
    title = f"Daily digest: {count(len(changed), 'change')}, {count(len(standing) + len(blind), 'open matter')}"
    return notice(NoticeKind.DIGEST, now, title, lines, names)


def _of_change(now: datetime, change: Change) -> Notice:
    names = [one.device for one in change.devices]
    lines = [*_bounded(list(map(_made, change.devices)), _MOST_MEMBERS)]
    lines += [f"There is no diff: {change.unknown}."] if change.unknown else []
    diff = [f"{line.mark} {line.text}{f'  ({line.note})' if line.note else ''}" for line in change.lines]
    return notice(NoticeKind.CHANGE, now, f"Config changed: {some(names, 3)}", lines, names, diff)


def _made(change: DeviceChange) -> str:
    facts = (("made by", change.author), ("stored by", change.recorded_by), ("reason:", change.reason))
    said = "".join(f"; {what} {value}" for what, value in facts if value)
    return f"{change.device}@{change.version}, seen {_spelt(change.time)}{said}"


def _headline(trouble: Trouble, members: Sequence[Member], most: int = 3) -> str:
    return f"{trouble.title}: {some([one.name for one in members], most)}"


def _spelt(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _bounded(lines: Sequence[str], most: int) -> tuple[str, ...]:
    more = [f"and {len(lines) - most:,} more"] if lines[most:] else []
    return (*map(_one_line, lines[:most]), *more)


def _one_line(text: str) -> str:
    shown = _BREAKS.sub(" ", printable(text))
    return shown if len(shown) <= _LONGEST_LINE else f"{shown[: _LONGEST_LINE - 3]}..."

"""Finds the config among the logins, prompts and other commands of a terminal session."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from netmodel.errors import Rejected
from platforms.places import places
from platforms.platform import Framing, Platform

PROMPT = re.compile(
    r"(?=\S)"  # Spares most lines of a config all the alternatives.
    r"(?P<host>\[[\w.-]+@[\w.-]+ [^\]\s]+\](?=[#$])|(?:[AB]:)?[\w.-]+@[\w.:/~()-]+(?=[#>$%])|(?:ba)?sh-[\d.]+(?=[#$])"
    # Huawei and Comware, FortiOS and RouterOS. Other text has these shapes too, so the command must fit as well.
    r"|<(?!(?i:removed|hidden|redacted|masked)>)\w[\w.-]{0,80}(?=>(?:dis\w* |screen-length |quit|\s*$))"
    r"|\w[\w.-]{0,80} (?=# (?:show\b|exit|$))|\[[\w.-]+@[\w. -]{1,80}\] (?=>)"
    r"|\*?\w[\w.:/-]{0,80}(?=(?:\([\w./: -]{1,60}\)){0,3}[#>]))(?:\([\w./: -]{1,60}\)){0,3}[#>$%] ?(?P<command>.*)"
)
_DEBRIS = re.compile(
    r"=~=~=~|login(?: as)?:|user ?name:|password:|[^\s@]+@\S+(?:'s|\)) password:|last login:|script (?:started|done)"
    r"|spawn |ssh [^\s@]+@|(?:sh|sho|show) \S|term(?:inal)? (?:len|wid)\w* (?:0|51[12]|32767)\s*$|logout\s*$"
    r"|\{(?:master|backup|linecard|primary|secondary)[\w:-]*\}|\[edit\]\s*$|--\{ .*\}--\[|current mode: "
    r"|connection (?:to|closed) ",
    re.IGNORECASE,
)
_BROKEN_OFF = re.compile(
    r"Connection (?:to \S+ )?(?:closed by|reset|timed out)|Read from remote host |Timeout, server "
    r"|(?:client_loop|packet_write_wait|Write failed): |Inactive timeout reached"
)
_SHOW_CONFIG = re.compile(
    r"(?:do )?(?:(?:sudo )?vtysh -c ['\"])?"
    r"(?:sh(?:ow?)? +(?:ru[\w-]*|(?P<startup>star[\w-]*|conf[\w-]*))|wr\w* +t\w*|more +\S+-config|(?:sudo )?cat +\S+)"
    r"(?P<options>[^'\"]*)",
    re.IGNORECASE,
)
# Any other option or filter prints a part only, and IOS closes even that with `end`.
_KEEPS_WHOLE = re.compile(
    r"(?>(?:\s*(?:all|full|view|brief|sanitized|no-header|\|\s*no-more|\|\s*display \w+|\|\s*ex\w* +[!^].*))*)\s*"
)
_SHOWS_A_PART = re.compile(r"(?:do )?sh(?:ow?)? |info |nv (?:config diff|show)|.*\| *(?:e?grep|head|tail) ")
_DEVICE_OPENS = re.compile(r"Building configuration|Current configuration ?:|Using \d+ out of |! ?Command: show ")
_BANNER_LOOK_ALIKES = 4


@dataclass(slots=True)
class Reply:
    """What lies between two prompts."""

    host: str = ""
    command: str = field(default="", repr=False)
    start: int = 0
    stop: int = 0
    plain: list[int] = field(default_factory=list)  # Indexes of the lines that are neither blank nor free text.
    open_text: int | None = None  # Where free text opens and never closes.


def find_reply(platform: Platform, lines: Sequence[str]) -> Reply:
    """The reply that holds the config: the last running config, else the last startup config, else the likeliest."""
    framing = platform.framing
    replies = [reply for reply in _replies(framing, lines) if reply.plain]
    if not replies:
        return Reply()
    enough = 1 if len(replies) == 1 else None  # With no other to beat, it only has to hold a statement.
    statements = (places(framing.statement, map(lines.__getitem__, reply.plain)) for reply in replies)
    sizes = [len(list(islice(found, enough))) for found in statements]
    asked = [r for r, size in zip(replies, sizes, strict=True) if size and _asks_for_config(framing, r.command)]
    if len({reply.host for reply in asked}) > 1:
        raise Rejected("The log holds the configs of several devices.", hint="Save each in a file of its own.")
    if asked:
        return ([reply for reply in asked if not _asks_for_startup(reply.command)] or asked)[-1]
    size, reply = max(zip(sizes, replies, strict=True), key=lambda pair: pair[0])
    if not size:
        return Reply(stop=len(lines), plain=[index for reply in replies for index in reply.plain])
    if _continues_earlier_reply(platform, lines, replies, reply):
        raise Rejected(
            f"A prompt interrupts the config on line {reply.start}.", hint="Capture the config again, in one piece."
        )
    if _is_other_command(framing, reply.command):
        raise Rejected(
            f"The command on line {reply.start} does not print the whole config.",
            hint=f"Save the output of {platform.config_request}, with no filter.",
        )
    return reply


def config_lines(platform: Platform, lines: Sequence[str], reply: Reply) -> list[int]:
    """The reply's plain lines, less the logins and messages before and after the config."""
    framing, plain = platform.framing, reply.plain

    def known_among(positions: Iterable[int]) -> Iterator[int]:
        return (n for n in positions if _is_config(platform, lines[plain[n]]))

    known = list(islice(known_among(range(len(plain))), _BANNER_LOOK_ALIKES))
    if not known or lines[plain[-1]].lower().startswith("last login:"):
        return []
    # A line of the login banner can look like a statement, but none stands above the device's own first line.
    first = next((n for n in known if _DEVICE_OPENS.match(lines[plain[n]])), known[0])
    last, opening = next(known_among(reversed(range(len(plain))))), lines[plain[first]]
    is_start = opening.startswith("frr version ") or (framing.header and framing.header.match(opening))
    before = framing.comment if is_start else framing.plausible
    while first and _belongs(before, lines[plain[first - 1]]):
        first -= 1
    if not (platform.end_marker and platform.end_marker.match(lines[plain[last]])):
        if framing.text_end or reply.command:
            _refuse_broken_off(lines, reply, plain[last + 1 :])
        # With no marker, an odd line near the end may be the sign of a cut, so only sure debris goes.
        stop = len(plain)
        while stop > last + 1 and _DEBRIS.match(lines[plain[stop - 1]]):
            stop -= 1
        return plain[first:stop]
    while last + 1 < len(plain) and framing.comment.match(lines[plain[last + 1]]):
        last += 1
    return plain[first : last + 1]


def _refuse_broken_off(lines: Sequence[str], reply: Reply, tail: Sequence[int]) -> None:
    """The session ended, or the user interrupted it, before the prompt came back."""
    for index in tail:
        if _BROKEN_OFF.match(lines[index]) or (reply.command and lines[index].strip() == "^C"):
            raise Rejected(
                f"The config is incomplete: the session breaks off on line {index + 1}.",
                hint="Capture the config again, and wait for the prompt.",
            )


def _continues_earlier_reply(platform: Platform, lines: Sequence[str], replies: list[Reply], reply: Reply) -> bool:
    """Whether config stands before the prompt too. The rest alone could pass for a whole config."""
    header = platform.framing.header
    if header and any(header.match(lines[index]) for index in reply.plain):
        return False
    return any(
        _is_config(platform, lines[index])
        for earlier in replies
        if earlier.start < reply.start and not _is_other_command(platform.framing, earlier.command)
        for index in earlier.plain
    )


def _is_config(platform: Platform, line: str) -> bool:
    framing = platform.framing
    if framing.statement.match(line):
        return not _DEBRIS.match(line)
    return any(pattern and pattern.match(line) for pattern in (framing.header, platform.end_marker))


def _belongs(pattern: re.Pattern[str], line: str) -> bool:
    return bool(pattern.match(line)) and not _DEBRIS.match(line)


def _replies(framing: Framing, lines: Sequence[str]) -> Iterator[Reply]:
    prompts = set(places(PROMPT, lines)) if framing.text_end else _outer_prompts(framing, lines)
    reply, index, text_end = Reply(), 0, framing.text_end
    while index < len(lines):
        line = lines[index]
        if index in prompts and (prompt := PROMPT.match(line)):
            reply.stop = index
            yield reply
            reply = Reply(prompt["host"], prompt["command"].strip(), start=index + 1)
            # A filtered config can show where a banner opens without showing where it closes.
            text_end = None if _is_other_command(framing, reply.command) else framing.text_end
        elif line.strip():
            reply.plain.append(index)
            if text_end:
                opened, index = index, text_end(lines, index)
                reply.open_text = opened if index == len(lines) else None
        index += 1
    reply.stop = len(lines)
    yield reply


def _outer_prompts(framing: Framing, lines: Sequence[str]) -> set[int]:
    """The prompts that cannot be banner text: those up to the command that prints the config, and those at the end."""
    prompts = {index: prompt["command"].strip() for index, line in enumerate(lines) if (prompt := PROMPT.match(line))}
    end = len(lines)
    while end and (end - 1 in prompts or not lines[end - 1].strip() or _DEBRIS.match(lines[end - 1])):
        end -= 1
    echo = next((index for index, command in prompts.items() if _asks_for_config(framing, command)), 0)
    return {index for index in prompts if index <= echo or index >= end}


def _asks_for_config(framing: Framing, command: str) -> bool:
    if framing.echo and framing.echo.match(command):
        return True
    show = _SHOW_CONFIG.match(command)
    return bool(show and _KEEPS_WHOLE.fullmatch(show["options"]))


def _asks_for_startup(command: str) -> bool:
    show = _SHOW_CONFIG.match(command)
    return bool(show and show["startup"])


def _is_other_command(framing: Framing, command: str) -> bool:
    """A command of one word may be an alias that prints the config."""
    shows = _SHOW_CONFIG.match(command) or _SHOWS_A_PART.match(command)
    return bool(shows) and not _asks_for_config(framing, command)

"""Hides the secrets that a platform finds, and nothing else."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from platforms.platform import Platform
from platforms.tree import Node, Span

MASK = "<redacted>"
# What devices, RANCID, Oxidized and we ourselves leave in place of a secret.
MASK_MARKER = re.compile(
    r"<(?:[a-z]{1,20}[ _-]){0,2}(?:removed|hidden|redacted|masked|snipped)>|/\* SECRET-DATA \*/", re.IGNORECASE
)

_BLANKED = re.compile(r"[\"']?(?:\$\w{1,4}\$)?(?:\*{3,}|x{5,}|\w*(?:REMOVED|REDACTED)\w*)[\"']?", re.IGNORECASE)
_KEY_OPENS = re.compile(r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_KEY_FENCE = re.compile(r"-{4,5} ?(BEGIN|END) ")
_CUT_KEY = re.compile(r"(?>(?:[\s!#]*+(?:(?:Proc-Type|DEK-Info): \S+|[A-Za-z0-9+/=\\]++(?! \S)))*)")
_KEY_ROW = re.compile(r"[A-Za-z0-9+/=\\][^\n]*")
_MAY_BE_UNMISTAKABLE = re.compile(r"[$=]|://|(?<!\S)-|Authorization|(?i:key,)")
_LINE_CONTENT = re.compile(r"\S(?:[^\n]*\S)?")

# Secrets that show by their form alone, in any syntax and even in prose. Each group is a secret.
UNMISTAKABLE = re.compile(
    r"(\$(?:1c?|[4-9]|14|2[abxy]|g?y|sha1|aes1?|apr1|scrypt)\$[\w./+=$-]{4,})"
    r"|://[^\s/:@]{0,256}:([^\s/]{1,256}|(?!\d*/)[^\s@]{1,256})@"
    r"|(?i:[?&](?:[\w-]{0,20}(?:token|key|secret|password)|passwd|pwd|sig(?:nature)?)=)([^\s&\"']+)"
    r"|(?i:(?:auth|ingestauth)[= ]key,)([^\s\"']+)"
    r"|(?i:(?<!\S)--?[\w.-]{0,30}(?:password|passwd|secret|token|api-?key|community)[= ])"
    r"(?![-/])(\"[^\"]*\"|'[^']*'|\S+)"
    r"|\b[A-Z_]{0,30}(?:PASSWORD|PASSWD|SECRET|TOKEN|API_KEY)=(\"[^\"]*\"|'[^']*'|\S+)"
    r"|Authorization: (?:Bearer|Basic|Splunk|Token) ([^\s\"']+)"
)


def is_masked(value: str) -> bool:
    """Whether this stands where a secret was taken out."""
    return bool(MASK_MARKER.match(value) or _BLANKED.fullmatch(value))


def may_hold_mask(text: str) -> bool:
    """False only if no part of the text `is_masked`. Far quicker than finding its secrets."""
    lowered = text.lower()
    if any(sign in lowered for sign in ("***", "xxxxx", "removed", "redacted")):
        return True
    return ("<" in text or "/*" in text) and MASK_MARKER.search(text) is not None


def group_spans(pattern: re.Pattern[str], text: str, offset: int = 0) -> Iterator[Span]:
    """Where each group of each match is."""
    for match in pattern.finditer(text):
        if match.lastindex:
            yield from ((offset + start, offset + end) for start, end in match.regs[1:] if start < end)


def unmistakable_in(text: str, span: Span) -> Iterator[Span]:
    """Within one value, so that a match cannot run on past its closing quote."""
    value = text[span[0] : span[1]]
    return group_spans(UNMISTAKABLE, value, span[0]) if _MAY_BE_UNMISTAKABLE.search(value) else iter(())


def secret_spans(platform: Platform, text: str, tree: Sequence[Node]) -> list[Span]:
    """Sorted, with overlaps merged."""
    merged: list[Span] = []
    for start, end in sorted([*platform.find_secrets(text, tree), *_private_keys(text)]):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


class Redactor:
    """Shows any part of one text without its secrets."""

    def __init__(self, platform: Platform, text: str, tree: Sequence[Node]) -> None:
        self._text = text
        self._spans = secret_spans(platform, text, tree)
        self._ends = [end for _, end in self._spans]

    def show(self, start: int, end: int) -> str:
        parts, position = [], start
        for index in range(bisect_right(self._ends, start), len(self._spans)):
            first, last = self._spans[index]
            if first >= end:
                break
            first, last = max(first, start), min(last, end)
            secret = self._text[first:last]
            parts += [self._text[position:first], _mask(secret)]
            position = last
        return "".join(parts) + self._text[position:end]


def redact(platform: Platform, text: str) -> str:
    """The text with each secret masked. It keeps its number of lines."""
    return Redactor(platform, text, platform.read_tree(text)).show(0, len(text))


def redact_prose(text: str) -> str:
    """For a description or name that was taken out of its line."""
    for start, end in reversed(list(group_spans(UNMISTAKABLE, text))):
        text = text[:start] + MASK + text[end:]
    return text


def _mask(secret: str) -> str:
    return secret if MASK_MARKER.fullmatch(secret) else _LINE_CONTENT.sub(MASK, secret)


def _private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text:
        return
    for opening in _KEY_OPENS.finditer(text):
        fence = _KEY_FENCE.search(text, opening.end())
        if fence and fence[1] == "END":
            yield from (row.span() for row in _KEY_ROW.finditer(text, opening.end(), fence.start()))
        elif rest := _CUT_KEY.match(text, opening.end()):
            yield from (row.span() for row in _KEY_ROW.finditer(text, *rest.span()))

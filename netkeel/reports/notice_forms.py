"""A notice in each medium's own form. Its text goes only where no markup, mention or link is read."""

import json
from collections.abc import Sequence

from netmodel.notices import Medium, Notice

# Slack takes 3,000 characters in a block and 150 in a header, and Teams 28 kB in all.
_CHAT_CHARACTERS, _CHAT_LINES, _HEADER = 2400, 30, 150


def as_mail(notice: Notice) -> tuple[str, str]:
    """Its subject and its body, in plain text."""
    parts = ((notice.title,), notice.lines, notice.diff)
    return f"[netkeel] {_inert(notice.title)}", _inert("\n\n".join("\n".join(part) for part in parts if part)) + "\n"


def as_body(medium: Medium, notice: Notice) -> bytes:
    form = {Medium.WEBHOOK: _webhook, Medium.SLACK: _slack, Medium.TEAMS: _teams}[medium]
    return json.dumps(form(notice), ensure_ascii=False).encode()


def _webhook(notice: Notice) -> object:
    data = {"title": notice.title, "lines": notice.lines, "devices": notice.devices, "diff": notice.diff}
    return {"id": notice.id, "type": f"netkeel.{notice.kind}", "timestamp": notice.time.isoformat(), "data": data}


def _slack(notice: Notice) -> object:
    def plain(text: str) -> object:
        return {"type": "plain_text", "text": text, "emoji": False}

    blocks: list[object] = [{"type": "header", "text": plain(_for_slack(notice.title)[:_HEADER])}]
    if notice.lines:
        blocks.append({"type": "section", "text": plain(_for_slack("\n".join(_fitted(notice.lines)))[:3000])})
    if notice.diff:
        literal = {"type": "text", "text": "\n".join(_fitted(notice.diff))}
        blocks.append({"type": "rich_text", "elements": [{"type": "rich_text_preformatted", "elements": [literal]}]})
    quiet = dict.fromkeys(("mrkdwn", "link_names", "unfurl_links", "unfurl_media"), False)
    return {"text": _for_slack(notice.title), "blocks": blocks, **quiet}


def _teams(notice: Notice) -> object:
    def line(text: str, **style: str) -> object:
        # A TextBlock would read Markdown. A TextRun reads only {{DATE()}} and {{TIME()}}.
        run = {"type": "TextRun", "text": text.replace("{{", "{ {"), **style}
        return {"type": "RichTextBlock", "spacing": "None", "inlines": [run]}

    body = [
        line(_inert(notice.title), weight="Bolder", size="Medium"),
        *map(line, _fitted(notice.lines)),
        *(line(text, fontType="Monospace") for text in _fitted(notice.diff)),
    ]
    card = {"type": "AdaptiveCard", "version": "1.4", "msteams": {"width": "Full"}, "body": body}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return {"type": "message", "attachments": [attachment]}


def _fitted(lines: Sequence[str]) -> list[str]:
    kept: list[str] = []
    room = _CHAT_CHARACTERS
    for line in map(_inert, lines[:_CHAT_LINES]):
        if (room := room - len(line) - 1) < 0:
            return [*kept, "(cut short)"]
        kept.append(line)
    return [*kept, "(cut short)"] if lines[_CHAT_LINES:] else kept


def _for_slack(text: str) -> str:
    return _inert(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _inert(text: str) -> str:
    """Mail and chat programs make links even of plain text."""
    return text.replace("://", "[:]//").replace("www.", "www[.]")

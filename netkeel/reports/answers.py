"""`ask` and `explain` for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from netkeel.reports.text import count, indented, plain, table

if TYPE_CHECKING:
    from netkeel.usecases.insights.consulting import Answer

NO_MODEL = (
    "No model is set, so these are the plain results. For answers in words, run `ollama pull qwen3:4b-instruct` and "
    "`netkeel model set http://127.0.0.1:11434/v1 --model qwen3:4b-instruct`. llama.cpp and vLLM work too."
)
_ROWS_SHOWN, _RECORDS_SHOWN, _WIDEST_CELL = 40, 10, 60


def answer_report(answer: "Answer", *, upshot_first: bool = False) -> Iterator[RenderableType]:
    """A terminal is left showing the end of a long report, and a pane its start."""
    found = answer.found
    if answer.query:
        yield _labelled("query", f"{answer.query} (chosen by {answer.chosen_by})")
    else:
        yield plain(f"{found.summary}\n", "bold")
    if upshot_first:
        yield from (*_upshot(answer), "")
    is_wordy = any(_is_long(value) for row in found.rows[:_ROWS_SHOWN] for value in row.values())
    # Every row that the model saw is shown, so that its answer can be checked.
    rows = found.rows[: max(answer.rows_seen, _RECORDS_SHOWN if is_wordy else _ROWS_SHOWN)]
    if is_wordy:
        yield from _records(rows)
    elif rows:
        # The fullest row has the columns in their order.
        headings = list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))
        yield table(headings, ([row.get(name) for name in headings] for row in rows))
    if found.total > len(rows):
        yield plain(f"...and {count(found.total - len(rows), 'more row')}", "dim")
    for gap in found.gaps:
        yield _labelled("not seen", gap, "yellow")
    if not upshot_first:
        yield from _upshot(answer)


def _upshot(answer: "Answer") -> Iterator[RenderableType]:
    found = answer.found
    if answer.query:
        yield plain(found.summary, "bold")
    if answer.answer:
        part = f", from the first {count(answer.rows_seen, 'row')}" if answer.rows_seen < found.total else ""
        yield _labelled(f"\nThe model says{part}", answer.answer, "cyan")
    elif answer.withheld:
        yield plain(f"\nThe model's answer is withheld: {answer.withheld}.", "yellow")


def notices(answer: "Answer") -> list[str]:
    return [NO_MODEL] if answer.model is None else [answer.model_failure] if answer.model_failure else []


def _is_long(value: str) -> bool:
    return len(value) > _WIDEST_CELL or "\n" in value


def _records(rows: Sequence[Mapping[str, str]]) -> Iterator[RenderableType]:
    """What is short on one line, and the rest below it."""
    long = {name for row in rows for name, value in row.items() if _is_long(value)}
    previous: Mapping[str, str] = {}
    for row in rows:
        yield Text("  ").join(_labelled(name, value) for name, value in row.items() if name not in long)
        for name in filter(long.__contains__, row):
            yield indented(_labelled(name, "as above" if row[name] == previous.get(name) else row[name]))
        previous = row


def _labelled(label: str, text: str, style: str = "dim") -> Text:
    return Text.assemble(plain(f"{label}: ", style), plain(text))

"""`ask` and `explain` for the terminal."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from netkeel.reports.text import count, plain, table

if TYPE_CHECKING:
    from netkeel.usecases.insights.consulting import Answer

NO_MODEL = (
    "No model is set, so these are the plain results. For answers in words, run `ollama pull qwen3:4b-instruct` and "
    "`netkeel model set http://127.0.0.1:11434/v1 --model qwen3:4b-instruct`. llama.cpp and vLLM work too."
)
_ROWS_SHOWN = 25  # No fewer than a model is shown.


def answer_report(answer: "Answer") -> Iterator[RenderableType]:
    found = answer.found
    if answer.query:
        yield _labelled("query", f"{answer.query} (chosen by {answer.chosen_by})")
    if rows := found.rows[:_ROWS_SHOWN]:
        # The fullest row has the columns in their order.
        headings = list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))
        yield table(headings, ([row.get(name) for name in headings] for row in rows))
    if found.total > len(rows):
        yield plain(f"...and {count(found.total - len(rows), 'more row')}", "dim")
    for gap in found.gaps:
        yield _labelled("not seen", gap, "yellow")
    yield plain(found.summary, "bold")
    if answer.answer:
        part = f", from the first {count(answer.rows_seen, 'row')}" if answer.rows_seen < found.total else ""
        yield _labelled(f"\nThe model says{part}", answer.answer, "cyan")
    elif answer.withheld:
        yield plain(f"\nThe model's answer is withheld: {answer.withheld}.", "yellow")


def notices(answer: "Answer") -> list[str]:
    return [NO_MODEL] if answer.model is None else [answer.model_failure] if answer.model_failure else []


def _labelled(label: str, text: str, style: str = "dim") -> Text:
    return Text.assemble(plain(f"{label}: ", style), plain(text))

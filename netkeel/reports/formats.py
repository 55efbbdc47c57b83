"""The formats of a check's report. Each is imported only when it is asked for."""

from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"
    CSV = "csv"
    JUNIT = "junit"
    SARIF = "sarif"
    OSCAL = "oscal"
    BUNDLE = "bundle"

    @property
    def suffix(self) -> str:
        return {"text": ".txt", "junit": ".xml", "oscal": ".oscal.json", "bundle": ".zip"}.get(self, f".{self}")

    @classmethod
    def of_name(cls, name: str) -> "Format | None":
        endings = {".sarif.json": cls.SARIF, ".htm": cls.HTML} | {form.suffix: form for form in cls}
        fitting = [ending for ending in endings if name.lower().endswith(ending)]
        return endings[max(fitting, key=len)] if fitting else None


def render(report: "CheckReport", form: Format, *, everything: bool = False) -> str:
    """Any format but the bundle. `everything` adds passes to those that leave them out."""
    from netkeel.reports import exports
    from netkeel.reports.findings import check_report, gaps
    from netkeel.reports.json import check_json, to_json
    from netkeel.reports.text import as_text, plain

    match form:
        case Format.TEXT:
            return as_text([*check_report(report, everything=everything), *map(plain, gaps(report))])
        case Format.JSON:
            return "".join(check_json(report))
        case Format.CSV:
            return exports.results_csv(report)
        case Format.JUNIT:
            return exports.junit(report)
        case Format.SARIF:
            return to_json(exports.sarif(report, everything=everything))
        case Format.OSCAL:
            return to_json(exports.oscal(report))
    from netkeel.reports.html import render_check

    return render_check(report)


def bundle_documents(report: "CheckReport") -> Iterator[tuple[str, str]]:
    from netkeel.reports.exports import controls_csv

    for form in Format:
        if form not in (Format.TEXT, Format.BUNDLE):
            yield f"report{form.suffix}", render(report, form)
    if assessment := report.assessment():
        yield "controls.csv", controls_csv(assessment)

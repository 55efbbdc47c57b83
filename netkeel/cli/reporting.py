"""How a check's report is asked for and delivered, whether the check is new or a kept run."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.output import notify, say, show, unwritable
from netkeel.cli.unlock import unlocked_store
from netkeel.reports.formats import Format
from netmodel.errors import BadInput, StoreUnavailable

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport
    from netkeel.usecases.workspace import Workspace

Everything = Annotated[bool, typer.Option("--all", help="List every result, passes included.")]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="Write the report to this file: .html, .json, .txt, .csv, .xml, .sarif, .oscal.json, .zip.",
    ),
]
Form = Annotated[
    Format | None, typer.Option("--format", case_sensitive=False, help="If the file's ending does not say.")
]


@dataclass(frozen=True, slots=True)
class Delivery:
    form: Format
    output: Path | None
    as_json: bool
    everything: bool

    @classmethod
    def asked(cls, form: Format | None, output: Path | None, as_json: bool, everything: bool) -> "Delivery":
        """Refuses before the check is made, so that no run is kept for a report that cannot be written."""
        form = form or (output and Format.of_name(output.name)) or (Format.JSON if as_json else None)
        if output and not form:
            hint = f"Add --format, with one of: {', '.join(Format)}."
            raise BadInput(f"The name {output} does not say which format to write.", hint=hint)
        if output and (output.is_dir() or not output.parent.is_dir()):
            raise unwritable(output, "it is a folder" if output.is_dir() else "its folder does not exist")
        if as_json and not output and form is not Format.JSON:
            raise BadInput(f"--json and --format {form} both want standard output.", hint="Add --output FILE.")
        if form is Format.BUNDLE and not output:
            raise BadInput("A bundle is a zip file.", hint="Add --output FILE.zip.")
        return cls(form or Format.TEXT, output, as_json, everything)

    def deliver(self, report: "CheckReport", workspace: "Workspace | None") -> None:
        from netkeel.reports.findings import check_report, closing_lines, gaps
        from netkeel.reports.json import check_json

        if self.output:
            content = self._content(report, workspace)
            try:
                with self.output.open("wb") as file:
                    file.writelines(content)
            except OSError as error:
                refusal = unwritable(self.output, error.strerror)
                if report.provenance and (run := report.provenance.run):
                    refusal.state = f"The run is kept: `netkeel runs show {run}` gives its report."
                raise refusal from None
            say(f"Wrote {self.output}.", stderr=True)
        if self.as_json:
            sys.stdout.writelines(check_json(report))
        elif self.output:
            show(*closing_lines(report))
        elif self.form is Format.TEXT:
            show(*check_report(report, everything=self.everything))
        else:
            sys.stdout.flush()
            sys.stdout.buffer.writelines(self._content(report, workspace))  # UTF-8, whatever the locale.
        notify(*gaps(report))

    def _content(self, report: "CheckReport", workspace: "Workspace | None") -> Iterable[bytes]:
        from netkeel.reports.json import check_json
        from netkeel.usecases.audits.publish import publish

        if self.form is Format.JSON:
            return map(str.encode, check_json(report))
        if workspace or self.form is not Format.BUNDLE:
            return [publish(report, self.form, workspace, everything=self.everything)]
        try:
            with unlocked_store() as signer:
                return [publish(report, self.form, signer)]
        except StoreUnavailable as error:
            error.state = "A bundle is signed with a store's key, even when it is of a folder."
            raise

"""The list of findings, for any Textual app."""

from netkeel.tui.pages.findings import FindingsPage
from netkeel.tui.standalone import Pane


class FindingsPane(FindingsPage, Pane):
    pass

"""The list of findings, under its earlier name."""

from netkeel.tui.pages.findings import FindingsPage

FindingsPane = FindingsPage

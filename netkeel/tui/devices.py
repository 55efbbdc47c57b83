"""The list of devices, for any Textual app."""

from netkeel.tui.pages.devices import DevicesPage
from netkeel.tui.standalone import Pane


class DevicesPane(DevicesPage, Pane):
    pass

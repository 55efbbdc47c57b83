"""The list of devices, under its earlier name."""

from netkeel.tui.pages.devices import DevicesPage

DevicesPane = DevicesPage

"""The console's pages. A module or package here adds one by defining a subclass of `Page` with a `NAME`:

    class SitesPage(Page):
        NAME, TITLE, SECTION, ORDER = "sites", "Sites", Section.DEVICES, 20
        HELP = "Each site, with its owner."
        BINDINGS: ClassVar[list[BindingType]] = [Binding("o", "own", "Owner", tooltip="Name the site's owner")]

        def compose(self) -> ComposeResult:
            columns = [Column[Site]("Site", lambda site: site.name), Column[Site]("Owner", lambda site: site.owner)]
            self._sites = Browser(columns, title="Sites", key=lambda site: site.name, choose=self._choose)
            yield self._sites

        def load(self) -> None:
            self.work("Reading the sites", lambda task: list_sites(self.workspace), self._sites.show, self._sites.fail)

        def _choose(self, site: Site) -> None:
            self.open("devices", filter=f"site={site.name}")

| For | Use |
|---|---|
| Anything that reads the store | `Page.work`, and within it `self.shared.survey()`, `.report()` or `.remember()` |
| Lists | `browser.Browser`: a summary, a filter, a `table.Table` and a detail pane |
| Text | `plain()` from netkeel.reports.text, `panels.Panel`, `Page.notify`. Never give Textual a `str` from a device |
| Statuses and times | `marks.mark`, `marks.tally`, `marks.when`. The themes map rich's basic colours, such as "red" |
| Questions | `Page.confirm` and `Page.ask` |
| Wide and narrow | The screen has the class `-wide` from 120 columns, and else `-narrow`. Set `SCOPED_CSS = False` |

The frame takes these keys: the digits, `[`, `]`, `r`, `x`, `q`, `?`, `:`, Escape, and in a browser `/` and `z`.
A page's own bindings are listed in the help and the palette, by their tooltip.

Arguments that pages take: `devices(filter)`, `device(device, tab)`, `compare(before, after)`, `changes(filter)`,
`drift(filter)`, `findings(filter)`, `trace(a, b)` with two sites, `compliance()` and `vulnerabilities(filter)`.
"""

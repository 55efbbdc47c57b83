"""A dark and a light theme. Each also says what rich's basic colours look like, which the reports use."""

from typing import Any

from rich.terminal_theme import TerminalTheme
from textual.app import App
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    "netkeel-dark",
    primary="#5fb3f0",
    secondary="#56c8d0",
    accent="#f0b45f",
    success="#6fcf8f",
    warning="#e8c468",
    error="#ff7b7b",
    foreground="#d7dee8",
    background="#0f151d",
    surface="#18212d",
    panel="#222e3e",
    variables={"border-blurred": "#35455a", "footer-background": "#18212d", "footer-key-foreground": "#5fb3f0"},
)
LIGHT = Theme(
    "netkeel-light",
    primary="#0b62b0",
    secondary="#08707a",
    accent="#a85200",
    success="#146c34",
    warning="#855d00",
    error="#bd1f2d",
    foreground="#1c2530",
    background="#fbfcfd",
    surface="#eef2f6",
    panel="#dde4ec",
    dark=False,
    variables={"border-blurred": "#b3bfcd", "footer-background": "#eef2f6", "footer-key-foreground": "#0b62b0"},
)


def dress(app: App[Any], *, light: bool) -> None:
    for theme in (DARK, LIGHT):
        app.register_theme(theme)
    app.ansi_theme_dark, app.ansi_theme_light = _basic_colours(DARK), _basic_colours(LIGHT)
    app.theme = (LIGHT if light else DARK).name


def _basic_colours(theme: Theme) -> TerminalTheme:
    magenta = "#c9a0f5" if theme.dark else "#7a3cc0"
    named = (theme.panel, theme.error, theme.success, theme.warning, theme.primary, magenta, theme.secondary)
    background, foreground, *colours = (
        Color.parse(colour or theme.primary).rgb for colour in (theme.background, theme.foreground, *named)
    )
    return TerminalTheme(background, foreground, [*colours, foreground])

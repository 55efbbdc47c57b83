"""Shortcuts for tests that would otherwise spend their time drawing each keystroke."""

from textual import events


def paste(console, text):
    return console.call(console.app.post_message, events.Paste(text))


def send(console, **answers):
    """Fills in fields of the open form, by name, and presses Enter in its last."""
    form = console.app.screen
    controls = {field.name: control for field, control in zip(form._fields, form._controls, strict=True)}

    def fill_in():
        for name, answer in answers.items():
            controls[name].value = answer
        form.set_focus(form._controls[-1])

    console.app.call_later(fill_in)
    return console.press("enter")


def quietly(console):
    """The screen without its toasts."""
    return console.call(console.app.clear_notifications)

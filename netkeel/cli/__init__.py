"""The command line: a thin layer over the use cases.

A run imports the module of one command, and that imports its use cases when it runs, so nothing pays for SQL, SSH or
the TUI that does not use them.
"""

import atexit
import gc
import io
import os
import sys
from functools import cache

import typer

from netkeel.cli.app import app
from netkeel.cli.output import ExitCode, show_error
from netmodel.errors import NetkeelError

# Python's 700 makes it search the objects of each import for cycles again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    _collect_less()
    try:
        sys.exit(app(prog_name="netkeel", standalone_mode=False) or ExitCode.OK)
    except typer.TyperException as error:
        show_error(_misuse(error))
        sys.exit(ExitCode.BAD_INPUT)
    except typer.Abort:
        typer.echo("Aborted.", err=True)
        sys.exit(ExitCode.FINDINGS)
    except NetkeelError as error:
        show_error(error)
        sys.exit(ExitCode.BAD_INPUT)
    except (OSError, UnicodeEncodeError) as error:
        show_error(_explain(error))
        sys.exit(ExitCode.BAD_INPUT)
    except Exception as error:
        if os.environ.get("NETKEEL_DEBUG"):
            raise
        # Only the type: the message might quote a line that holds a secret.
        message = f"netkeel failed unexpectedly ({type(error).__name__})."
        show_error(NetkeelError(message, hint="Run it again with NETKEEL_DEBUG=1, and report what that prints."))
        sys.exit(ExitCode.BUG)


@cache
def _collect_less() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or the interpreter frees every module's objects one by one, just before it ends.


def _misuse(error: typer.TyperException) -> NetkeelError:
    """A mistake in the command line is told like any other bad input."""
    path = context.command_path if (context := getattr(error, "ctx", None)) else "netkeel"
    message = " ".join(error.format_message().split())
    return NetkeelError(message if message.endswith((".", "?", ")")) else f"{message}.", hint=f"See `{path} --help`.")


def _explain(error: OSError | UnicodeEncodeError) -> NetkeelError:
    if isinstance(error, UnicodeEncodeError):
        return NetkeelError("An argument is not valid UTF-8.", hint="Check the terminal's encoding, and type it again.")
    subject = f"{error.filename} cannot be used" if error.filename else "Reading or writing failed"
    hint = "Check the path, its permissions and the disk's free space."
    return NetkeelError(f"{subject}: {error.strerror or type(error).__name__}.", hint=hint)

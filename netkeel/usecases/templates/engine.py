"""Renders template text. Errors give the place and the kind of fault, and never a value: any could be a secret."""

import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from traceback import walk_tb
from types import CodeType
from typing import Any

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound, TemplateSyntaxError, UndefinedError, nodes
from jinja2.exceptions import SecurityError

from netkeel.usecases.templates import limits
from netkeel.usecases.templates.sandbox import Sandbox
from netmodel.errors import BadInput

Lookup = Callable[[str], str | None]  # The text of a stored template, by its name.

_QUOTED = re.compile(r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\"""")
_JINJA_WORD = re.compile(
    r"(?:end)?(?:for|if|macro|block|set|call|filter|with|raw)|else|elif|in|name|end of [a-z ]+|[][(){}:,=|]"
)
_MISSING = re.compile(r"'(\w+)' is undefined|.* has no attribute '(\w+)'")


class TooSlow(BadInput):
    """A template ran out of time."""


_lookup: ContextVar[Lookup] = ContextVar("lookup")


class _Stored(BaseLoader):
    def load(self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None) -> Template:
        limits.tick()
        if (text := _lookup.get()(name)) is None:
            raise TemplateNotFound(name)
        with limits.clock_stopped():
            code = _compiled(text, name)
        return Template.from_code(environment, code, environment.make_globals(None))


_SANDBOX = Sandbox()
_SANDBOX.loader = _Stored()


def check_syntax(text: str, name: str) -> None:
    with _explained(name, "", lambda: text):
        _compiled(text, name)


def reach_of(text: str, name: str) -> tuple[set[str], bool]:
    """The names that it reads, and whether it draws on another template."""
    check_syntax(text, name)
    tree = _SANDBOX.parse(text)
    others = tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends))
    return {node.name for node in tree.find_all(nodes.Name)}, next(others, None) is not None


def render(text: str, name: str, variables: Mapping[str, object], device: str, lookup: Lookup) -> str:
    sources = [text]

    def noted(included: str) -> str | None:
        if (found := lookup(included)) and found not in sources:
            sources.append(found)
        return found

    token = _lookup.set(noted)
    try:
        with _explained(name, f", for {device}", lambda: "\n".join(sources)):
            template = Template.from_code(_SANDBOX, _compiled(text, name), _SANDBOX.make_globals(None))
            with limits.limited():
                return template.render(variables)
    finally:
        _lookup.reset(token)


@lru_cache(maxsize=128)
def _compiled(text: str, name: str) -> CodeType:
    """Code rather than a `Template`, which would carry the modules that it imports from one device to the next."""
    if len(text) > limits.MAX_TEMPLATE:
        raise limits.Refused(f"it is over the limit of {limits.MAX_TEMPLATE:,} characters")
    return _SANDBOX.compile(_SANDBOX.counted_tree(text.removeprefix("\ufeff"), name), name, name)


@contextmanager
def _explained(name: str, whom: str, source: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except TemplateSyntaxError as error:
        place = f"{error.name or name}, line {error.lineno}"
        hint = "Correct it. Put text that only looks like Jinja between {% raw %} and {% endraw %}."
        raise BadInput(f"Template {place}{whom}: {_syntax_fault(error)}.", hint=hint) from None
    except BadInput:
        raise
    except Exception as error:
        cause, hint = _fault(error, source())
        kind = TooSlow if isinstance(error, limits.OutOfTime) else BadInput
        raise kind(f"Template {_place(error) or name}{whom}: {cause}.", hint=hint) from None


def _place(error: Exception) -> str | None:
    """Jinja puts a frame for each template line into the traceback."""
    frames = [(frame, line) for frame, line in walk_tb(error.__traceback__) if "__jinja_exception__" in frame.f_globals]
    return f"{frames[-1][0].f_code.co_filename}, line {frames[-1][1]}" if frames else None


def _syntax_fault(error: TemplateSyntaxError) -> str:
    """A password with `{{` in it reads as Jinja, and Jinja's message would quote the rest of it."""
    message = (error.message or "it is not valid Jinja").rstrip(".")
    if message.startswith(("No filter named", "No test named")):
        return message
    return _QUOTED.sub(lambda word: word[0] if _JINJA_WORD.fullmatch(word[0][1:-1]) else "(hidden)", message)


def _fault(error: Exception, source: str) -> tuple[str, str]:
    match error:
        case limits.Refused():
            return str(error), "Correct the template."
        case TemplateNotFound():
            return "it includes a template that is not stored", "`netkeel golden list` shows their names."
        case UndefinedError():
            found = _MISSING.fullmatch(error.message or "")
            name = found and (found[1] or found[2])
            # A key can come from a variable, so only a name that the template itself spells is repeated.
            what = f"`{name}`" if name and re.search(rf"\b{name}\b", source) else "a variable, key or item"
            return f"{what} is not defined", "Give it with `netkeel vars set FILE`, or use `| default(...)`."
        case SecurityError():
            return "it uses an attribute or method that templates may not", "Use a filter instead."
        case RecursionError():
            return "it is nested too deeply, or calls or includes itself without end", "Correct the template."
    return f"an expression cannot be worked out ({type(error).__name__})", "Check the types of its values."

"""What users' scripts rely on, as lines of text: commands, the keys of their JSON, and the API's routes."""

import re
from enum import Enum
from typing import get_args

from tests.surface.steps import commands, root_command

_NAMED_BY_US = re.compile(r"[a-z_][a-z0-9_]*")


def command_lines():
    for name, command in {"": root_command(), **commands()}.items():
        name, place = f"netkeel {name}".strip(), 0
        yield name
        for parameter in command.params:
            if parameter.opts[0].startswith("-"):
                forms = [flag + "=" * (not parameter.is_flag) for flag in (*parameter.opts, *parameter.secondary_opts)]
            else:
                forms = [f"<argument {(place := place + 1)}>"]
            yield from (f"{name} {form}" for form in forms)
            first = f"{name} {forms[0]}"
            yield from (f"{first} {fact}" for fact in _facts_of(parameter))


def _facts_of(parameter):
    """Each is a promise, so that taking one back removes a line."""
    yield from ["is optional"] * (not parameter.required and not getattr(parameter, "is_flag", False))
    yield from ["repeats"] * (parameter.multiple or parameter.nargs < 0)
    yield from [f"reads ${parameter.envvar}"] * bool(parameter.envvar)
    annotation = parameter.type_descriptor.annotation
    for kind in (annotation, *get_args(annotation)):
        if isinstance(kind, type) and issubclass(kind, Enum):
            yield from (f"takes {choice.value}" for choice in kind)


class JsonKeys:
    """Paths such as `check .results[].rule`. A key that is data, such as a device's name, is `*`."""

    def __init__(self):
        self.paths, self._filled, self._hollow = set(), set(), set()

    def add(self, path, value):
        is_hollow = value is None or value in ([], {})
        (self._hollow if is_hollow else self._filled).add(path)
        if isinstance(value, dict):
            for key, inner in value.items():
                self.paths.add(below := f"{path}.{key if _NAMED_BY_US.fullmatch(key) else '*'}")
                self.add(below, inner)
        elif isinstance(value, list):
            for item in value:
                self.add(f"{path}[]", item)

    def could_not_show(self, path):
        """Under a list that was empty, as some are at some times of day."""
        above = (path[: mark.start()] for mark in re.finditer(r"\.|\[\]", path))
        return any(one in self._hollow and one not in self._filled for one in above)


def _schema_keys(schema, path, named):
    """`named` loses each schema that is entered, so that one that holds itself ends."""
    if (name := schema.get("$ref", "").rpartition("/")[2]) in named:
        yield from _schema_keys(named[name], path, {other: one for other, one in named.items() if other != name})
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from _schema_keys(inner, f"{path}.{key}", named)
    for word, mark in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(word), dict):
            yield from _schema_keys(schema[word], path + mark, named)
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from _schema_keys(inner, path, named)


def route_lines(document):
    schemas = document["components"]["schemas"]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield (route := f"{method.upper()} {path}")
            for parameter in operation.get("parameters", ()):
                yield (named := f"{route} {parameter['in']} {parameter['name']}")
                yield from [f"{named} is optional"] * (not parameter.get("required"))
            answers = {code: one for code, one in operation["responses"].items() if code < "300"}
            for label, part in ({"body": operation.get("requestBody", {})} | answers).items():
                for medium in part.get("content", {}).values():
                    yield from _schema_keys(medium.get("schema", {}), f"{route} {label} ", schemas)

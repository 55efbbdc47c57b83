"""Makes FastAPI's document say exactly what is sent and accepted."""

import re
from typing import Any

from fastapi import FastAPI

from netkeel.api.replies import PROBLEMS
from netkeel.reports.json import Document

_REQUESTS = ("JobRequest",)
_LAPSED = {
    "description": PROBLEMS[409][1],
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def describe(app: FastAPI) -> Document:
    document = app.openapi()
    for name, schema in document["components"]["schemas"].items():
        _drop_field_titles(schema)
        schema["title"] = re.sub(r"^Page_(\w+)_$", r"\1Page", name)
        # A dataclass with no docstring is given its signature as one.
        if re.match(r"\w+\(", schema.get("description", "")):
            del schema["description"]
        if "properties" in schema and name not in _REQUESTS:
            schema["required"] = list(schema["properties"])  # A key with a default is sent all the same.
    for _, _, operation in operations(document):
        for parameter in operation.get("parameters", ()):
            _drop_null(parameter["schema"])
            if parameter["name"] == "snapshot":
                operation["responses"]["409"] = _LAPSED
    return document


def operations(document: Document) -> list[tuple[str, str, Document]]:
    return [(method, path, one) for path, methods in document["paths"].items() for method, one in methods.items()]


def query_parameters(document: Document) -> dict[str, list[str]]:
    """By the name of the route's function."""
    return {
        operation["operationId"]: [one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"]
        for _, _, operation in operations(document)
    }


def _drop_field_titles(schema: Document) -> None:
    for field in schema.get("properties", {}).values():
        field.pop("title", None)


def _drop_null(schema: dict[str, Any]) -> None:
    """A URL can leave a parameter out, but has no way to say null."""
    if choices := schema.pop("anyOf", None):
        [only] = (choice for choice in choices if choice != {"type": "null"})
        schema |= only

"""The OpenAPI document as one page, with no script and nothing to fetch."""

from base64 import b64encode
from hashlib import sha256

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from netkeel.api.gate import NOTHING_LOADS
from netkeel.api.openapi import operations
from netkeel.api.replies import PROBLEMS
from netkeel.reports.json import Document


def reference_page(document: Document) -> HTMLResponse:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    style = loader.get_source(environment, "reference.css")[0]
    page = environment.get_template("reference.html").render(
        document=document, operations=operations(document), problems=PROBLEMS, style=style
    )
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return HTMLResponse(page, headers={"Content-Security-Policy": f"{NOTHING_LOADS}; style-src 'sha256-{digest}'"})

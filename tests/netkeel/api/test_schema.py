"""Generated requests meet no server error, and no answer departs from the OpenAPI document."""

from itertools import cycle

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.netkeel.api.conftest import bearer

CHECKS = (not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance)
# Generated names match nothing, so each route is also asked about things that exist.
REAL_PATH = {"name": "ams-leaf1", "version": "2", "run": 1, "job": 1}
REAL_QUERY = {"a": "ams-leaf1", "source": "ams-leaf1", "target": "fra-leaf1"}
AT_FRA = {"name": "fra-leaf1", "version": "1", "a": "fra-leaf1", "source": "fra-leaf3"}
NAMING = ("select", "site", "role", "rule", "snapshot", "b")


@pytest.mark.parametrize("examples", [4, pytest.param(150, marks=[pytest.mark.slow, pytest.mark.timeout(1800)])])
def test_the_api_keeps_to_its_document(estate, examples):
    schema = schemathesis.openapi.from_asgi("/api/v1/openapi.json", estate.client.app)
    headers, limited = bearer(estate.tokens["admin"]), bearer(estate.tokens["fra-viewer"])
    for operation in (found.ok() for found in schema.get_all_operations()):
        path = {one.name: REAL_PATH[one.name] for one in operation.path_parameters}
        query = {one.name: REAL_QUERY[one.name] for one in operation.query if one.name in REAL_QUERY}
        own_path, own_query = at_fra(path), at_fra(query)
        if operation.method.upper() == "GET":
            case = operation.Case(path_parameters=path, query=query)
            assert case.call_and_validate(headers=headers, checks=CHECKS).status_code == 200
            case = operation.Case(path_parameters=own_path, query=own_query)
            assert case.call_and_validate(headers=limited, checks=CHECKS).status_code in (200, 403, 404)

        try_generated(operation, examples, [(headers, path, query), (limited, own_path, own_query)])


def at_fra(parameters):
    return {name: AT_FRA.get(name, value) for name, value in parameters.items()}


def try_generated(operation, examples, callers):
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])
    turns = cycle(callers)

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(cases, st.booleans())
    def send(case, is_real):
        headers, real_path, real_query = next(turns)
        if is_real and isinstance(case.query, dict):
            case.path_parameters = real_path
            case.query = {key: value for key, value in case.query.items() if key not in NAMING} | real_query
        case.call_and_validate(headers=headers, checks=CHECKS)

    send()

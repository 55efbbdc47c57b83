import re
from pathlib import Path

from sqlmodel import SQLModel

from tests.cmdb.test_sealed import sealed_columns


def test_the_threat_model_names_every_table_and_says_truly_which_hold_something_sealed():
    sealed = {"version", *(table for table, _ in sealed_columns())}
    section = (Path(__file__).parents[2] / "docs" / "security.md").read_text().partition("## What stays readable")[2]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    said = {table: bool(hidden.strip()) for names, _, hidden in rows for table in re.findall(r"`(\w+)`", names)}
    assert said == {table: table in sealed for table in SQLModel.metadata.tables}

"""Joins a survey and its plant."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from collectors.plant.files import read_plant_files
from netkeel.usecases.plant.informed import inform
from netkeel.usecases.plant.resolve import resolve_plant
from netkeel.usecases.rights import require
from netkeel.usecases.survey import Survey
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.plant import Plant
from netmodel.plant_records import PlantKind, PlantRecords

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace


def load_plant(survey: Survey, workspace: "Workspace | None" = None) -> Plant:
    """The whole plant, whatever the survey selects. It is empty if none was entered."""
    if workspace:
        require(workspace, Right.READ, "read the plant", per_site=False)
    if isinstance(survey.plant, BadInput):
        raise survey.plant
    if survey.plant is None and workspace:
        from netkeel.usecases.plant.keep import stored_plant

        with workspace.read() as store:
            return load_plant(with_plant(survey, stored_plant(store)))
    return survey.plant or Plant()


def with_plant(survey: Survey, records: PlantRecords) -> Survey:
    if not (any(records.rows.values()) or records.infiniband):
        return replace(survey, plant=Plant(notices=tuple(records.notices)))
    fabric, plant, disagreements = inform(survey.fabric, resolve_plant(survey.fabric, records))
    # A circuit that is not tied to its link may be longer than the proof believes.
    doubts = [stray for stray in plant.strays if stray.startswith(f"{PlantKind.CIRCUIT} ")]
    unplaced = [stray for stray in plant.strays if stray.startswith(f"{PlantKind.NIC} ")]
    cautions = (*survey.cautions, *disagreements, *(f"Not applied: {stray}" for stray in (*doubts, *unplaced)))
    return replace(survey, fabric=fabric, plant=plant, cautions=cautions, strays=(*survey.strays, *doubts))


def with_plant_files(survey: Survey, paths: Sequence[Path]) -> Survey:
    """A file that cannot be read stops only the commands that ask for the plant."""
    try:
        return with_plant(survey, read_plant_files(paths).records())
    except BadInput as error:
        cause = f"the plant was not read: {error.message.splitlines()[0]}"
        may_hold_circuits = any(path.stem.lower() == "plant" or "circuits" in path.stem.lower() for path in paths)
        strays = (*survey.strays, cause) if may_hold_circuits else survey.strays
        return replace(survey, plant=error, cautions=(*survey.cautions, f"Not applied: {cause}"), strays=strays)

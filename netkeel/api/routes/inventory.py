"""The caller, devices, links, and the inventory for other tools."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Response

from fabric_model.tiers import Tier, link_tiers
from netkeel.api.context import Caller, Line, Page, Pages, Selectors, Session
from netkeel.api.replies import Reply, extended
from netkeel.api.snapshots import Listing
from netkeel.reports.inventories import ansible_listing, ansible_yaml
from netkeel.usecases import list_inventory
from netkeel.usecases.export_inventory.ansible import export_ansible
from netkeel.usecases.export_inventory.nornir import NornirInventory, export_nornir
from netkeel.usecases.plant.topology import map_topology
from netkeel.usecases.report_status import report_status
from netkeel.usecases.survey import Survey
from netkeel.usecases.survey_store import caution_about, survey_store
from netmodel.asset import Asset, Port
from netmodel.link import Link
from netmodel.people import Role
from netmodel.source import Unread

router = APIRouter(tags=["inventory"])

Name = Annotated[Line, Path(description="The device.")]
_DOUBTS_TOLD = 50


@dataclass(frozen=True, slots=True)
class Me:
    """No site named means every site."""

    actor: str
    role: Role
    sites: tuple[str, ...]
    reveal: bool


@dataclass(frozen=True, slots=True)
class DeviceInFull(list_inventory.DeviceDetail):
    """`neighbors` and `transceivers` are null where they were not read, and `unread` says why."""

    ports: list[Port]
    cautions: list[str]


@dataclass(frozen=True, slots=True)
class TieredLink(Link):
    tier: Tier | None = None


@router.get("/me", response_model=Me)
def me(caller: Caller) -> Reply:
    """Whom the token acts as, and what it may do."""
    grant = caller.workspace.grant
    return Reply(Me(caller.workspace.actor, grant.role, grant.sites, grant.reveal))


@router.get("/devices", response_model=Page[Asset])
def list_devices(
    caller: Caller,
    selectors: Selectors,
    pages: Pages,
    retired: Annotated[bool, Query(description="Retired ones too.")] = False,
) -> Reply:
    """The devices, as `device list` gives them."""
    return pages.of(lambda: Listing(list_inventory.list_devices(caller.workspace, selectors, retired=retired)))


@router.get("/devices/{name}", response_model=DeviceInFull)
def get_device(caller: Caller, name: Name) -> Reply:
    """One device, with its ports, modules, neighbours and backup health."""
    detail = list_inventory.describe_device(caller.workspace, name)
    ports = list_inventory.list_ports(caller.workspace, [name])
    return Reply(extended(detail, ports=ports, cautions=backup_troubles(caller, name)))


@router.get("/links", response_model=Page[TieredLink])
def list_links(caller: Caller, selectors: Selectors, pages: Pages) -> Reply:
    """The cables that touch the devices, as `topology` gives them. Miscabling is among the cautions."""

    def listing() -> Listing:
        survey = whole_survey(caller)
        names, cautions = chosen_among(caller, survey.fabric.nodes.keys(), selectors)
        survey = replace(survey, selected=frozenset(names))
        fabric, mapped = survey.selected_fabric(), map_topology(survey)
        tiers = link_tiers(mapped.fabric, mapped.plant)
        links = [extended(link, tier=tiers[link.a]) for link in fabric.links]
        doubts = [f"miscabled: {conflict.message}" for conflict in fabric.conflicts]
        doubts += [f"open: {question.message}" for question in fabric.open_questions]
        if untold := doubts[_DOUBTS_TOLD:]:
            doubts[_DOUBTS_TOLD:] = [f"And {len(untold):,} more; `netkeel topology` lists them all."]
        deaf = [name for name, node in fabric.nodes.items() if isinstance(node.neighbors, Unread)]
        unheard = caution_about(deaf, "LLDP was not read, so links may be missing")
        return Listing(links, (*cautions, *survey.cautions, *unheard, *doubts))

    return pages.of(listing)


@router.get(
    "/exports/ansible",
    response_model=dict[str, dict[str, Any]],
    responses={200: {"content": {"application/yaml": {}}}},
)
def get_ansible_inventory(
    caller: Caller,
    selectors: Selectors,
    form: Annotated[Literal["json", "yaml"], Query(alias="format", description="YAML is a static file.")] = "json",
) -> Response:
    """What an inventory script answers to `--list`. The cautions are in the variable `netkeel_cautions`."""
    inventory = export_ansible(caller.workspace, selectors)
    if form == "yaml":
        return Response(ansible_yaml(inventory), media_type="application/yaml")
    return Reply(ansible_listing(inventory))


@router.get("/exports/nornir", response_model=NornirInventory)
def get_nornir_inventory(caller: Caller, selectors: Selectors) -> Reply:
    """The hosts and groups of Nornir's SimpleInventory."""
    return Reply(export_nornir(caller.workspace, selectors))


def whole_survey(caller: Session) -> Survey:
    """A link needs both its ends, so a selection would cost as much. One survey serves them all."""
    return caller.once("survey", lambda: survey_store(caller.workspace))


def chosen_among(caller: Session, judged: Collection[str], selectors: Sequence[str]) -> tuple[set[str], list[str]]:
    """The names of the selected devices, and a caution of any that were not judged."""
    if not selectors:
        return set(judged), []
    names = [asset.name for asset in list_inventory.list_devices(caller.workspace, selectors)]
    absent = [name for name in names if name not in judged]
    return set(names), list(caution_about(absent, "Not judged, because it was not in service"))


def backup_troubles(caller: Session, *names: str) -> list[str]:
    """Why the stored configs may not be what the devices run."""
    groups = report_status(caller.workspace, names).groups
    return [f"{one.device}: {group.state}: {one.reason}" for group in groups for one in group.devices]

"""Builds the fabric from each device's latest or past version, its LLDP neighbours and the declared links."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from cmdb.attempts import read_health
from cmdb.cache import open_cache
from cmdb.current import all_neighbors, latest_configs, planned_links
from cmdb.snapshot import Snapshot
from cmdb.timeline import read_timeline, spell_time
from cmdb.versions import StoredConfig, read_version
from fabric_model import Node, build_fabric
from netkeel.usecases.lossless.declare import said_in
from netkeel.usecases.plant.keep import stored_plant
from netkeel.usecases.plant.load import with_plant
from netkeel.usecases.read_facts import facts_of, platform_mismatch
from netkeel.usecases.report_status import DEFAULT_MAX_AGE, is_stale
from netkeel.usecases.rights import needs
from netkeel.usecases.scaling import is_many
from netkeel.usecases.scaling.cores import few_collections
from netkeel.usecases.scaling.memo import Memo
from netkeel.usecases.scaling.parsing import parse_many
from netkeel.usecases.select import select_assets
from netkeel.usecases.survey import Survey
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.capture import Config, Neighbor
from netmodel.errors import BadInput, Damaged, NotFound
from netmodel.history import Health, Outcome, is_ahead_of_clock
from netmodel.people import Right
from netmodel.source import Unread
from netmodel.wording import some

_NAMES_SHOWN = 8


@dataclass(frozen=True, slots=True)
class _Choice:
    """The version that a device is judged on."""

    number: int
    confirmed: datetime | None  # When a backup last found it on the device.
    is_unsure: bool = False  # The next change may already have been made.


@needs(Right.READ, per_site=True)
@few_collections()
def survey_store(workspace: Workspace, selectors: Sequence[str] = (), at: datetime | None = None) -> Survey:
    """With `at`, each device has the config that was its latest then."""
    with workspace.read() as store:
        selected = {asset.name: asset for asset in select_assets(store, selectors)}
        assets = {asset.name: asset for asset in select_assets(store, ())} | selected if selectors else selected
        if not assets:
            raise BadInput(
                "The store has no devices.", hint="Run `netkeel device import FILE` or `netkeel import PATH`."
            )
        healths = read_health(store)
        choices = {name: _past(store, name, at) if at else _latest(healths.get(name, Health())) for name in assets}
        latest = {} if at else latest_configs(store)
        versions = {name: _version(store, asset, choices[name], latest.get(name)) for name, asset in assets.items()}
        links = [link for link in planned_links(store) if link.a.device in assets and link.b.device in assets]
        neighbors, said, plant = all_neighbors(store), said_in(store), stored_plant(store)
        # The past must not push the present out of the cache.
        memo = Memo(partial(open_cache, workspace.home, store.key)) if is_many(len(assets)) and not at else Memo()
    nodes = list(_nodes(assets, choices, versions, neighbors, memo))
    del latest, versions  # The texts may take more memory than all that is made from them.

    def config_of(device: str) -> Config | None:
        with workspace.read() as store:
            choice = choices.get(device)
            return read_version(store, device, choice.number).config if isinstance(choice, _Choice) else None

    if at:
        cautions = _past_cautions({name: choices[name] for name in selected}, at)
    else:
        cautions = _cautions({name: healths[name] for name in selected if name in healths})
    survey = Survey(
        (" ".join(selectors) or "all devices") + (f" at {spell_time(at)}" if at else ""),
        build_fabric(nodes, links),
        frozenset(selected) if selectors else None,
        cautions=tuple(cautions),
        declared=tuple(links),
        config_of=config_of,
        memo=memo,
    )
    informed = with_plant(survey.with_declarations(said), plant)
    return _for_some_sites(informed, survey, workspace.grant.sites) if workspace.grant.sites else informed


def _for_some_sites(informed: Survey, bare: Survey, sites: Sequence[str]) -> Survey:
    """What fits no device here is most likely about another site, so it is doubted but not quoted."""
    cautions = (f"You are limited to {', '.join(sites)}: links to other sites were not judged.", *bare.cautions)
    strays = ("a declaration or a circuit names nothing in your sites",) if informed.strays else ()
    if withheld := len(informed.cautions) - len(bare.cautions):
        cautions += (f"Cautions about declarations, NICs or the plant that may concern other sites: {withheld}.",)
    return replace(informed, cautions=cautions, strays=strays)


def _latest(health: Health) -> _Choice | Unread:
    if health.version is None:
        failure = f"; its last backup failed: {health.last_backup.reason}" if health.last_backup else ""
        return Unread(f"no config is stored for it{failure}")
    return _Choice(health.version, health.last_success)


def _past(store: Snapshot, device: str, at: datetime) -> _Choice | Unread:
    timeline = read_timeline(store, device)
    try:
        seen = timeline.at(at)
    except NotFound:
        return Unread(f"it had no version yet at {spell_time(at)}")
    except Damaged as error:
        return Unread(error.message)
    if seen.is_pruned:
        return Unread(f"its version at {spell_time(at)}, {device}@{seen.number}, was pruned")
    return _Choice(seen.number, min(seen.last, at), timeline.is_unsure_at(at))


def _version(
    store: Snapshot, asset: Asset, choice: _Choice | Unread, at_hand: StoredConfig | None
) -> StoredConfig | Unread:
    if isinstance(choice, Unread):
        return choice
    try:
        stored = at_hand or read_version(store, asset.name, choice.number)
    except Damaged as error:
        return Unread(error.message)
    mismatch = platform_mismatch(asset.name, asset.platform, stored.version.platform)
    return Unread(mismatch) if mismatch else stored


def _nodes(
    assets: Mapping[str, Asset],
    choices: Mapping[str, _Choice | Unread],
    versions: Mapping[str, StoredConfig | Unread],
    neighbors: Mapping[str, tuple[Neighbor, ...] | Unread],
    memo: Memo,
) -> Iterator[Node]:
    configs = {
        name: (one.version.platform, one.config) for name, one in versions.items() if not isinstance(one, Unread)
    }
    facts = parse_many(configs, memo) if is_many(len(assets)) else {name: facts_of(*configs[name]) for name in configs}
    for name, asset in assets.items():
        stored, choice = versions[name], choices[name]
        if isinstance(stored, Unread):
            yield Node(asset, stored, neighbors[name])
        else:
            time, confirmed = stored.version.time, choice.confirmed if isinstance(choice, _Choice) else None
            yield Node(asset, facts[name], neighbors[name], str(stored.version), max(time, confirmed or time))


def _cautions(healths: Mapping[str, Health]) -> Iterator[str]:
    stored = {name: health for name, health in healths.items() if health.version}
    failed = [name for name, h in stored.items() if h.last_backup and h.last_backup.outcome is Outcome.FAILED]
    ahead = {name for name, health in stored.items() if is_ahead_of_clock(health.last_success)}
    stale = [name for name, health in stored.items() if is_stale(health) and name not in failed and name not in ahead]
    imported = [name for name, health in stored.items() if health.last_backup is None]
    yield from caution_about(failed, "Judged on an older config, because the last backup failed")
    yield from caution_about(stale, "Judged on a backup that is over a day old")
    yield from caution_about(sorted(ahead), "Judged on a backup that is dated in the future")
    yield from caution_about(imported, "Judged on an imported file, not on a backup")


def _past_cautions(choices: Mapping[str, _Choice | Unread], at: datetime) -> Iterator[str]:
    yield f"The configs are those of {spell_time(at)}. Cabling, inventory and declarations are today's."
    stored = {name: choice for name, choice in choices.items() if isinstance(choice, _Choice)}
    unsure = [name for name, choice in stored.items() if choice.is_unsure]
    stale = [name for name, c in stored.items() if c.confirmed and at - c.confirmed > DEFAULT_MAX_AGE]
    yield from caution_about(unsure, "The next version shows a change that may have been made before that time")
    yield from caution_about(stale, "Judged on a config that was last seen over a day earlier")


def caution_about(names: Sequence[str], why: str) -> Iterator[str]:
    if names:
        yield f"{why}: {some(names, _NAMES_SHOWN)}."

"""Turns inventory devices into all that a collector needs to reach them."""

from collections.abc import Iterable

from cmdb.attempts import latest_lengths, working_transports
from cmdb.reaching import last_reading
from cmdb.snapshot import Snapshot
from collectors.values import split_host_and_port
from netkeel.usecases.credentials.logins import Logins
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause, Failure, JumpHost, Step, Target
from netmodel.asset import Asset
from netmodel.credentials import SecretUnavailable
from netmodel.errors import BadInput, Damaged


def plan_targets(workspace: Workspace, store: Snapshot, assets: Iterable[Asset]) -> dict[str, Target | Failure]:
    assets = list(assets)
    if len(assets) == 1:  # A push asks for each of its devices in turn, and must not read whole tables each time.
        transport, lines = last_reading(store, assets[0].name)
        transports, lengths = {assets[0].name: transport}, {assets[0].name: lines}
    else:
        transports, lengths = {**working_transports(store)}, {**latest_lengths(store)}
    logins = Logins(workspace, store, reuse=len(assets) == 1)

    def target(asset: Asset) -> Target:
        if asset.retired:
            raise BadInput("it is retired", hint=f"`netkeel device add {asset.name}` brings it back.")
        if not asset.address or not asset.platform:
            field = "platform" if asset.address else "address"
            hint = f"Run `netkeel device edit {asset.name} --{field} {field.upper()}`."
            raise BadInput(f"the inventory gives it no {field}", hint=hint)
        login, jump_host = logins.of_device(asset), None
        if asset.jump_host:
            jump_login = logins.named(asset.jump_credential) if asset.jump_credential else login
            jump_host = JumpHost(*split_host_and_port(asset.jump_host, default_port=22), jump_login)
        return Target(
            name=asset.name,
            platform=asset.platform,
            address=asset.address,
            credential=login,
            port=asset.port,
            transport=asset.transport,
            last_transport=transports.get(asset.name),
            jump_host=jump_host,
            legacy_ssh=asset.legacy_ssh,
            config_command=asset.config_command,
            last_lines=lengths.get(asset.name),
        )

    plan: dict[str, Target | Failure] = {}
    for asset in assets:
        try:
            plan[asset.name] = target(asset)
        except (BadInput, Damaged) as error:
            cause = Cause.SECRET_UNAVAILABLE if isinstance(error, SecretUnavailable) else Cause.INCOMPLETE_INVENTORY
            plan[asset.name] = Failure(Step.INVENTORY, cause, error.message, error.hint)
    return plan

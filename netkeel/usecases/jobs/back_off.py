"""Which failing devices an unattended backup leaves alone for now. Nothing is recorded, so they go on failing."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from cmdb.failing import NEVER_ASKED, Streak, failing_streaks, mended_since
from cmdb.snapshot import Snapshot
from netkeel.usecases.jobs.logins import credential_names
from netmodel.access import Cause
from netmodel.asset import Asset

_LONGEST = timedelta(hours=4)
_AFTER_A_REFUSAL, _AFTER_REFUSALS = timedelta(hours=1), timedelta(days=1)
_REFUSALS = (Cause.LOGIN_REFUSED, Cause.CREDENTIAL_SUSPENDED, Cause.ENABLE_REFUSED)


def held_back(store: Snapshot, assets: Iterable[Asset], now: datetime, *, only_refusals: bool = False) -> set[str]:
    """A change to the device, its credential or its site's worker ends the wait, as does any backup that works."""
    streaks = failing_streaks(store)
    waiting = [
        (asset, streak)
        for asset in assets
        if (streak := streaks.get(asset.name))
        and streak.last <= now < streak.last + _wait(streak)
        and (_is_refusal(streak) or not only_refusals)
    ]
    if not waiting:
        return set()
    mended = mended_since(store, min(streak.last for _, streak in waiting))
    credentials = credential_names(store, (asset for asset, _ in waiting))
    # Which devices a binding served is not known once it is gone.
    unbound = [part for part in mended if part[0] == "unbound"]
    return {
        asset.name
        for asset, streak in waiting
        if not any(
            mended.get(part, streak.last) > streak.last
            for part in (*_mendable(asset, credentials.get(asset.name)), *(() if asset.credential else unbound))
        )
    }


def _wait(streak: Streak) -> timedelta:
    """As long as it has been failing, which doubles the wait whatever the schedule's own interval is."""
    lasted = streak.last - streak.first
    if _is_refusal(streak):
        return _AFTER_A_REFUSAL if lasted < _AFTER_A_REFUSAL else _AFTER_REFUSALS
    return timedelta() if streak.cause in NEVER_ASKED else min(lasted, _LONGEST)


def _is_refusal(streak: Streak) -> bool:
    # A jump host's failures share one cause. Only its refusal of a login is mended by replacing a credential.
    return streak.cause in _REFUSALS or (streak.cause is Cause.JUMP_HOST_FAILED and "credential add" in streak.hint)


def _mendable(asset: Asset, credential: str | None) -> list[tuple[str, str]]:
    logins = (("credential", credential), ("credential", asset.jump_credential))
    return [(kind, name.lower()) for kind, name in (("device", asset.name), ("site", asset.site), *logins) if name]

"""Says when each device's software and hardware stop being supported."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from netkeel.usecases.lifecycle.knowledge import Knowledge
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.lifecycle import Support
from netmodel.people import Right
from netmodel.source import Unread


class Stage(StrEnum):
    """Worst first."""

    ENDED = "ended"
    ENDING = "ending"
    UNKNOWN = "unknown"
    SUPPORTED = "supported"


@dataclass(frozen=True, slots=True)
class Life:
    device: str
    part: str  # `software` or `hardware`.
    status: Stage
    subject: str | None
    end_of_support: date | None = None
    end_of_fixes: date | None = None
    end_of_sale: date | None = None
    source: str | None = None
    reason: str | None = None  # Why it is unknown.


@needs(Right.READ, per_site=True)
def end_of_life(workspace: Workspace, selectors: Sequence[str], within: timedelta) -> list[Life]:
    with workspace.read() as store:
        assets, known = select_assets(store, selectors), Knowledge.in_store(store)
    lives = []
    for asset in assets:
        software, hardware = known.support(asset)
        lives.append(_life(asset.name, "software", asset.version, software, known.today + within))
        lives.append(_life(asset.name, "hardware", asset.model, hardware, known.today + within))
    return sorted(lives, key=lambda life: (list(Stage).index(life.status), life.end_of_support or date.min))


def _life(device: str, part: str, subject: str | None, support: Support | Unread, horizon: date) -> Life:
    if isinstance(support, Unread):
        return Life(device, part, Stage.UNKNOWN, subject, reason=support.reason)
    end = support.end_of_support
    if support.ended:
        stage = Stage.ENDED
    elif end:
        stage = Stage.ENDING if end <= horizon else Stage.SUPPORTED
    else:
        stage = Stage.UNKNOWN
    reason = "no end of support has been announced for it" if stage is Stage.UNKNOWN else None
    return Life(
        device, part, stage, support.subject, end, support.end_of_fixes, support.end_of_sale, support.source, reason
    )

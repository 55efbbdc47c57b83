"""What a DHCP server must tell the hardware of the open enrolments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netkeel.usecases.ztp.enrol import read_enrolments
from netkeel.usecases.ztp.terms import ROOT, provisioning, read_url
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.ztp import DhcpOptions, Enrolment, Offer, Sign


@dataclass(frozen=True, slots=True)
class Offers:
    offers: tuple[Offer, ...]  # The surest sign first. The first that fits a client is meant for it.
    left_out: tuple[str, ...]  # Why some platform's devices cannot use the URL.


@needs(Right.ADMINISTER, per_site=True)
def plan_offers(workspace: Workspace, url: str, selectors: Sequence[str] = ()) -> Offers:
    url, now = read_url(url), datetime.now(UTC)
    waiting: defaultdict[str, list[Enrolment]] = defaultdict(list)
    for enrolment in read_enrolments(workspace, selectors):
        if enrolment.is_open(now):
            waiting[enrolment.platform].append(enrolment)
    offers, left_out = [], []
    for platform, enrolments in sorted(waiting.items()):
        try:
            offers += list(_offers(f"{url}{ROOT}/{platform}", platform, enrolments))
        except BadInput as error:
            left_out.append(f"The {platform} devices are left out. {error.message}")
    return Offers(tuple(sorted(offers, key=lambda offer: list(Sign).index(offer.sign))), tuple(left_out))


def _offers(url: str, platform: str, enrolments: Sequence[Enrolment]) -> Iterator[Offer]:
    """Only a sign that fits one device alone earns a URL that names it. After the others, the device must do so."""
    manner = provisioning(platform)

    def options(*folders: str) -> DhcpOptions:
        return manner.options("/".join((url, *folders, manner.bootstrap_name)))

    for one in enrolments:
        if one.mac:
            yield Offer(platform, Sign.MAC, (one.mac,), options(one.identity))
        if one.serial and not manner.tells_serial:
            yield Offer(platform, Sign.CLIENT_ID, (one.serial,), options(one.identity))
    serials = tuple(one.serial for one in enrolments if one.serial)
    if manner.own_option:
        yield Offer(platform, Sign.ANYONE, (), options())
    elif serials and manner.tells_serial:
        yield Offer(platform, Sign.SERIAL, serials, options())
        if manner.vendor_class and not all(one.mac for one in enrolments):
            yield Offer(platform, Sign.VENDOR, (manner.vendor_class,), options())

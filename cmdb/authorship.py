"""Names the authors of versions that are already stored."""

from collections.abc import Mapping

from sqlmodel import select

from cmdb.chains import pack, unpack
from cmdb.devices import device_row
from cmdb.snapshot import Transaction
from cmdb.tables import VersionRow
from cmdb.versions import CHAIN_LENGTH, read_versions
from netmodel.errors import Damaged


def name_authors(store: Transaction, device: str, authors: Mapping[int, str]) -> None:
    """By version. The author is under a version's keyed hash, so each is packed again, with the same text."""
    owner, previous = device_row(store, device), None
    for stored in list(read_versions(store, device, min(authors) - CHAIN_LENGTH, max(authors))):
        number, content = stored.version.version, stored.config.text.encode()
        if number in authors and stored.version.author != authors[number]:
            row = store.session.exec(select(VersionRow).filter_by(device_id=owner.id, number=number)).one()
            base = None if row.chain_start == number else previous
            is_sound = unpack(store, row, base) == content
            row.author = authors[number]
            if not (is_sound and pack(store, row, content, base)):
                raise Damaged(f"{stored.version} did not read back as it was written.", state="It was left as it was.")
            was = f" (it named {stored.version.author})" if stored.version.author else ""
            store.audit("version.author", owner.name, f"{stored.version} by {row.author}{was}")
        previous = content

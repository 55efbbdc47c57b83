"""Refuses a git object that is over the size limit before it is unpacked. A delta of a few bytes can name gigabytes."""

from collections.abc import Iterator
from itertools import islice

from dulwich.object_store import DiskObjectStore
from dulwich.pack import DELTA_TYPES, OldUnpackedObject, PackData

from collectors.files import MAX_FILE_BYTES
from netmodel.errors import BadInput

_HEAD_BYTES = 32  # Room for a loose object's header, or for two sizes.


def bound_objects(store: DiskObjectStore) -> None:
    """dulwich has a setting for loose objects, and none for packed ones."""
    store.loose_object_size_limit = MAX_FILE_BYTES + _HEAD_BYTES
    for pack in store.packs:
        _bound_pack(pack.data)
    for alternate in store.alternates:
        if isinstance(alternate, DiskObjectStore):
            bound_objects(alternate)


def _bound_pack(data: PackData) -> None:
    unbounded = data.get_object_at

    def check(size: int) -> None:
        if size > MAX_FILE_BYTES:
            message = f"An object in {data.path} is over the limit of {MAX_FILE_BYTES >> 20} MiB."
            raise BadInput(message, hint="Check that it is the repository of the configs.")

    def get_object_at(offset: int) -> tuple[int, OldUnpackedObject]:
        with open(data.path, "rb", buffering=0) as file:  # noqa: PTH123
            file.seek(offset)
            head = next(_numbers(file.read(_HEAD_BYTES)))
        check(head >> 7 << 4 | head & 0xF)  # The three bits between are its type.
        kind, content = unbounded(offset)
        if kind in DELTA_TYPES and isinstance(content, tuple):
            _, result = islice(_numbers(b"".join(content[1])), 2)  # A delta starts with the sizes before and after.
            check(result)
        return kind, content

    data.get_object_at = get_object_at  # type: ignore[method-assign]


def _numbers(data: bytes) -> Iterator[int]:
    """Seven bits a byte, the lowest first. The eighth says that more follow."""
    number = shift = 0
    for byte in data[:_HEAD_BYTES]:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            yield number
            number = shift = 0

"""Reads feeds that were carried in as files: plain, gzipped, zipped or in folders, and told apart by content."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from collectors.feeds.lifetimes import is_endoflife, read_endoflife, read_lifetime_table
from collectors.feeds.records import MALFORMED, from_cve, from_nvd
from collectors.feeds.streams import AGAIN, IsWanted, Stream, read_listing
from collectors.files import walk_folder
from collectors.zips import unpacks_in_pieces
from netmodel.advisory import Advisory, Delivery, FeedKind
from netmodel.errors import BadInput

MAX_ARCHIVE_FILES = 2_000_000
_FORMATS = "It reads NVD 2.0, CVE JSON 5, CISA's KEV catalogue, endoflife.date files and a table of support dates."


def read_feed(path: Path, is_wanted: IsWanted) -> list[Delivery]:
    """In a folder or an archive, files that are no feed are passed over."""
    with _reading(path):
        if path.is_dir():
            found = _gathered(str(path), _in_folder(path, is_wanted), is_wanted)
        elif zipfile.is_zipfile(path) and path.suffix.lower() != ".xlsx":
            with path.open("rb") as file:
                found = _gathered(str(path), _in_archive(str(path), file, is_wanted), is_wanted)
        else:
            found = _gathered(str(path), _in_file(path, is_wanted), is_wanted) or _as_table(path)
    if not found:
        raise BadInput(f"{path} holds no feed that netkeel knows.", hint=_FORMATS)
    return found


def read_one(stream: Stream, is_wanted: IsWanted) -> Delivery | Advisory | None:
    head = stream.head.lstrip()
    if '"CVE_Items"' in head or '"CVE_data_type"' in head:
        raise BadInput(f"{stream.origin} is in NVD's retired 1.1 format.", hint="Use the nvdcve-2.0 files.")
    if not head.startswith("{"):
        return read_endoflife(Path(stream.origin), stream.text()) if is_endoflife(head) else None
    if '"vulnerabilities"' in head or '"cve_items"' in head:
        return read_listing(stream, is_wanted)
    if '"CVE_RECORD"' in head or '"cveMetadata"' in head or '"containers"' in head or '"vulnStatus"' in head:
        try:
            record = json.loads(stream.text())
            return from_cve(record) if "cveMetadata" in record else from_nvd(record.get("cve", record))
        except (*MALFORMED, RecursionError):
            raise BadInput(f"{stream.origin} is cut short, or is not a whole CVE record.", hint=AGAIN) from None
    return read_endoflife(Path(stream.origin), stream.text()) if is_endoflife(head) else None


def _as_table(path: Path) -> list[Delivery]:
    is_table = path.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".yaml", ".yml")
    return [read_lifetime_table(path)] if is_table else []


def _gathered(origin: str, items: Iterator[Delivery | Advisory | None], is_wanted: IsWanted) -> list[Delivery]:
    """Records that come one to a file make one delivery together."""
    deliveries: list[Delivery] = []
    kept: list[Advisory] = []
    seen: dict[FeedKind, tuple[int, Advisory]] = {}
    for item in items:
        if isinstance(item, Delivery):
            deliveries.append(item)
        elif item:
            count, newest = seen.get(item.feed, (0, item))
            seen[item.feed] = count + 1, item if item.modified > newest.modified else newest
            kept += [item] if is_wanted(item) else []
    return deliveries + [
        Delivery(kind, origin, newest.modified, count, tuple(one for one in kept if one.feed is kind))
        for kind, (count, newest) in seen.items()
    ]


def _in_folder(folder: Path, is_wanted: IsWanted) -> Iterator[Delivery | Advisory | None]:
    for path in walk_folder(folder):
        if _may_be_a_feed(path.name):
            with _reading(path):
                yield from _in_file(path, is_wanted)


def _in_file(path: Path, is_wanted: IsWanted) -> Iterator[Delivery | Advisory | None]:
    with path.open("rb") as file:
        yield read_one(_stream(str(path), file), is_wanted)


def _in_archive(origin: str, file: IO[bytes], is_wanted: IsWanted) -> Iterator[Delivery | Advisory | None]:
    with zipfile.ZipFile(file) as archive:
        members: Sequence[zipfile.ZipInfo] = archive.infolist()
        if len(members) > MAX_ARCHIVE_FILES:
            raise BadInput(f"{origin} is over the limit of {MAX_ARCHIVE_FILES:,} files.", hint="Check the file.")
        for member in members:
            name = f"{origin}/{member.filename}"
            if member.filename.lower().endswith(".zip"):
                raise BadInput(f"{origin} holds another archive.", hint=f"Unzip it, and import {member.filename}.")
            if _may_be_a_feed(member.filename):
                if not unpacks_in_pieces(member):
                    raise BadInput(f"{name} is not packed with deflate.", hint="Unzip the file, and import the folder.")
                with archive.open(member) as content:
                    yield read_one(_stream(name, cast(BufferedReader, content)), is_wanted)


def _stream(origin: str, file: BufferedReader) -> Stream:
    is_packed = file.peek(2)[:2] == b"\x1f\x8b"
    return Stream(origin, cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_packed else file)


def _may_be_a_feed(name: str) -> bool:
    return name.lower().endswith((".json", ".json.gz"))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    # zipfile raises kinds of RuntimeError for an encrypted member, and for compression that it lacks.
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, RuntimeError):
        raise BadInput(f"{path} is cut short or damaged, and cannot be unpacked.", hint=AGAIN) from None
    except OSError as error:
        raise BadInput(
            f"{path} cannot be read: {error.strerror}.", hint="Check the path and its permissions."
        ) from None

"""Downloads the feeds from their publishers, or from a mirror."""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import httpx

from collectors.certificates import trusted
from collectors.feeds.files import read_one
from collectors.feeds.streams import IsWanted, Stream
from netmodel.advisory import Advisory, Delivery, FeedKind, FeedSources
from netmodel.errors import BadInput

PAGE_SIZE = 2000
MAX_ANSWER_BYTES = 200 << 20
MAX_PAGES = 2000
RETRY_PAUSES = (6.0, 15.0, 30.0, 60.0)
_SECONDS_AN_ANSWER = 300
_LONGEST_WINDOW = timedelta(days=120)  # NVD's own limit on asking for changes.
_OVERLAP = timedelta(hours=2)
_PASSING = (403, 408, 429, 500, 502, 503, 504)  # NVD answers 403 to a client that is too fast.
_CVE_PAUSE_SHARE = 0.1


class Downloader:
    def __init__(self, sources: FeedSources, is_wanted: IsWanted, report: Callable[[str], None]) -> None:
        self._sources, self._is_wanted, self._report = sources, is_wanted, report
        self._next_request = 0.0
        self._client = httpx.Client(verify=trusted(sources.ca_file), timeout=httpx.Timeout(120, connect=15))

    def close(self) -> None:
        self._client.close()

    def nvd(self, since: datetime | None) -> Delivery:
        """All of it, or what changed since the last download."""
        now = datetime.now(UTC)
        pages = [page for window in _windows(since, now) for page in self._pages(window)]
        advisories = tuple(advisory for page in pages for advisory in page.advisories)
        return Delivery(FeedKind.NVD, _shown(self._sources.nvd), now, sum(page.records for page in pages), advisories)

    def kev(self) -> Delivery:
        delivery = self._delivery(self._sources.kev, FeedKind.KEV)
        if delivery.notices or not delivery.records:
            raise _failure(self._sources.kev, "it is not the whole catalogue")
        return replace(delivery, as_of=datetime.now(UTC))  # CISA issues it only when it changes.

    def endoflife(self, product: str) -> Delivery:
        return self._delivery(f"{self._sources.eol.rstrip('/')}/{product}", FeedKind.EOL)

    def cve_records(self, cves: Iterable[str]) -> Delivery:
        found = []
        for cve in cves:
            self._wait(self._sources.pause * _CVE_PAUSE_SHARE)
            url = f"{self._sources.cve.rstrip('/')}/{cve}"
            if (stream := self._get(url, may_lack=True)) is not None:
                record = read_one(stream, self._is_wanted)
                if not isinstance(record, Advisory) or record.cve != cve:
                    raise _failure(url, "its answer is not that CVE's record")
                found.append(record)
        return Delivery(FeedKind.CVE, _shown(self._sources.cve), datetime.now(UTC), len(found), tuple(found))

    def _pages(self, window: dict[str, str]) -> Iterator[Delivery]:
        url, key, start = self._sources.nvd, self._sources.nvd_key, 0
        for _ in range(MAX_PAGES):
            self._wait(self._sources.pause)
            query = {**window, "startIndex": str(start), "resultsPerPage": str(PAGE_SIZE)}
            stream = self._get(url, query, {"apiKey": key.reveal()} if key else {})
            page = stream and read_one(stream, self._is_wanted)
            total = (stream and stream.stated("totalResults")) or ""
            if not (isinstance(page, Delivery) and page.kind is FeedKind.NVD and total.isdigit()):
                raise _failure(url, "its answer is not a page of NVD")
            yield page
            start += page.records
            self._report(f"NVD: {start:,} of {int(total):,} records")
            if start >= int(total):
                return
            if not page.records:
                raise _failure(url, f"its pages end after {start:,} of {int(total):,} records")
        raise _failure(url, f"it is over the limit of {MAX_PAGES:,} pages")

    def _delivery(self, url: str, kind: FeedKind) -> Delivery:
        stream = self._get(url)
        delivery = stream and read_one(stream, self._is_wanted)
        if not (isinstance(delivery, Delivery) and delivery.kind is kind):
            raise _failure(url, f"its answer is not the {kind} feed")
        return delivery

    def _get(
        self,
        url: str,
        query: dict[str, str] | None = None,
        headers: dict[str, str] | None = None,
        *,
        may_lack: bool = False,
    ) -> Stream | None:
        for pause in (*RETRY_PAUSES, None):
            try:
                # A redirect would carry the key to another host.
                with self._client.stream(
                    "GET", url, params=query, headers=headers, follow_redirects=not headers
                ) as answer:
                    if answer.is_success:
                        return Stream(_shown(url), _body(url, answer))
                    status, asked = answer.status_code, answer.headers.get("Retry-After", "")
            except (httpx.InvalidURL, httpx.UnsupportedProtocol):
                raise BadInput("A feed's URL cannot be used.", hint="Write it as https://host/path.") from None
            except httpx.HTTPError as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise _failure(
                        url, "its certificate is not trusted; give your authority's with --ca-file"
                    ) from None
                cause, asked = f"the connection failed ({type(error).__name__})", ""
            else:
                if status == httpx.codes.NOT_FOUND and may_lack:
                    return None
                cause = f"it answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
                pause = pause if status in _PASSING else None
            if pause is None:
                break
            self._report(f"{_shown(url)}: {cause}; trying again")
            time.sleep(min(int(asked), 300) if asked.isdecimal() else pause)
        raise _failure(url, cause)

    def _wait(self, pause: float) -> None:
        time.sleep(max(0.0, self._next_request - time.monotonic()))
        self._next_request = time.monotonic() + pause


def _windows(since: datetime | None, now: datetime) -> Iterator[dict[str, str]]:
    if since is None:
        yield {}
        return
    start = min(since, now) - _OVERLAP
    while start < now:
        end = min(start + _LONGEST_WINDOW, now)
        yield {
            "lastModStartDate": start.isoformat(timespec="milliseconds"),
            "lastModEndDate": end.isoformat(timespec="milliseconds"),
        }
        start = end


def _body(url: str, answer: httpx.Response) -> io.BytesIO:
    body, deadline = io.BytesIO(), time.monotonic() + _SECONDS_AN_ANSWER
    for piece in answer.iter_bytes():
        if body.write(piece) and (body.tell() > MAX_ANSWER_BYTES or time.monotonic() > deadline):
            raise _failure(
                url, f"an answer is over the limit of {MAX_ANSWER_BYTES >> 20} MiB or {_SECONDS_AN_ANSWER} s"
            )
    body.seek(0)
    return body


def _shown(url: str) -> str:
    """Without a login or a query, which may hold a secret."""
    try:
        return str(httpx.URL(url).copy_with(userinfo=b"", query=None))
    except httpx.InvalidURL:
        return "the feed's URL"


def _failure(url: str, cause: str) -> BadInput:
    hint = "Try again later, or carry the files in and use `netkeel feeds import`."
    return BadInput(f"{_shown(url)} cannot be read: {cause}.", hint=hint)

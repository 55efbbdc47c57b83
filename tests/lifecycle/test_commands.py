import gzip
import json
import threading
import zipfile
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from collectors.feeds import download, streams
from tests.lifecycle.records import cpe, cve5, kev_file, nvd, nvd_file

DEVICES = """name,site,role,platform,version,model
leaf,a,leaf,eos,4.28.1F,DCS-7050SX3-48YC8
edge,a,border,eos,4.28.1F,DCS-7280DR3-24
odd,a,leaf,eos,nightly,
core,a,spine,ios,17.06.05,C9500-24Y4C
"""
OLD_EOS = [cpe("arista:eos", before="4.29.0")]


@pytest.fixture
def estate(netkeel, write):
    netkeel("device import", write("devices.csv", DEVICES))
    return netkeel


def listed(netkeel, line="vulns", status=1):
    return [
        (row["device"], row["cve"] and int(row["cve"][-4:]), row["match"]) for row in netkeel.json(line, status=status)
    ]


def test_with_no_feed_every_device_is_unknown(estate):
    assert {match for _, _, match in listed(estate, status=0)} == {"unknown"}


def test_exploited_comes_first_then_score_then_place(estate, write):
    feed = nvd_file(nvd(1, OLD_EOS, score=9.8), nvd(2, OLD_EOS, score=4.0), nvd(3, [cpe("other:thing")]))
    assert [row["changed"] for row in estate.json("feeds import", write("n", feed), write("k", kev_file(2)))] == [2, 1]
    assert listed(estate) == [
        *((device, number, "affected") for number in (2, 1) for device in ("edge", "leaf")),
        ("core", None, "unknown"),
        ("odd", None, "unknown"),
    ]
    first = estate.json("vulns edge", status=1)[0]
    age = (datetime.now(UTC) - datetime(2026, 2, 1, tzinfo=UTC)).days
    assert (first["kev"], first["score"], first["upgrade_to"]) == (True, 4.0, "4.29.0")
    assert first["feed_age_days"] == {"nvd": age, "cve": None, "kev": age}
    assert f"NVD {age} days old" in estate("vulns", status=1).out
    assert "A flaw." in estate("cve show cve-2099-0002").out


@pytest.mark.parametrize(
    "saved", [gzip.compress, lambda raw: b"\xef\xbb\xbf" + raw, lambda raw: raw.decode().encode("utf-16")]
)
def test_a_feed_is_read_however_it_was_saved(estate, write, saved):
    estate("feeds import", write("year.json.gz", saved(nvd_file(nvd(1, OLD_EOS)).encode())))
    assert listed(estate, "vulns leaf") == [("leaf", 1, "affected")]


def test_cve_records_come_in_folders_and_archives(estate, write, tmp_path):
    def record(number):
        return json.dumps(cve5(number, "Arista", "EOS", {"version": "4.28.1F", "status": "affected"}))

    write("cves/2099/one.json", record(1))
    write("cves/delta.json", '{"new": []}')
    with zipfile.ZipFile(tmp_path / "cves.zip", "w") as archive:
        archive.writestr("cves/two.json", record(2))
    estate("feeds import cves cves.zip")
    assert listed(estate, "vulns leaf") == [("leaf", 1, "affected"), ("leaf", 2, "affected")]


def test_a_rejection_withdraws_a_cve_and_an_older_file_does_not_bring_it_back(estate, write):
    old = write("old.json", nvd_file(nvd(1, OLD_EOS), nvd(2, OLD_EOS)))
    estate("feeds import", old)
    estate(
        "feeds import", write("new.json", nvd_file(nvd(1, status="Rejected", modified="2026-03-01"), made="2026-03-02"))
    )
    estate("feeds import", old)
    assert listed(estate, "vulns leaf") == [("leaf", 2, "affected")]
    assert estate.json("feeds list")[0]["as_of"].startswith("2026-03-02")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (nvd_file(nvd(1, OLD_EOS), nvd(2, OLD_EOS))[:-90].encode(), "after 1 records"),
        (gzip.compress(nvd_file(nvd(1, OLD_EOS)).encode())[:-20], "cannot be unpacked"),
        (nvd_file({"id": "nonsense"}).encode(), "record 1 is not"),
        (b'{"CVE_Items": []}', "retired 1.1"),
        (b"<html>Log in</html>", "no feed"),
        (b"", "no feed"),
        (nvd_file(nvd(1, text="x" * 400_000)).encode(), "over the limit"),
    ],
    ids=range(7),
)
def test_one_bad_file_refuses_them_all(estate, write, monkeypatch, content, cause):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 200_000)
    run = estate("feeds import", write("good.json", kev_file(1)), write("bad.json", content), status=2)
    assert "bad.json" in run.err
    assert cause in run.err
    assert estate.json("feeds list") == []


def test_a_dismissal_stays_visible_and_lapses_with_the_version(estate, write):
    estate("feeds import", write("n.json", nvd_file(nvd(1, OLD_EOS))))
    assert "matches none" in estate("cve dismiss CVE-2099-0009 leaf --reason x", status=2).err
    dismissed = estate.json("cve dismiss CVE-2099-0001 leaf edge --reason 'hotfix applied'")
    assert (dismissed["outcome"], sorted(dismissed["devices"])) == ("dismissed", ["edge", "leaf"])
    assert listed(estate, "vulns leaf", status=0) == []
    assert "hotfix applied" in estate.json("vulns leaf --all")[0]["reason"]
    estate("device edit leaf --version 4.28.2F")
    assert "dismissal was for 4.28.1F" in estate.json("vulns leaf", status=1)[0]["reason"]
    assert estate.json("cve reopen CVE-2099-0001 edge")["devices"] == ["edge"]
    assert listed(estate, "vulns edge") == [("edge", 1, "affected")]


def day(offset):
    return (datetime.now(UTC) + timedelta(days=offset)).date().isoformat()


ENDOFLIFE = {
    "cisco-ios-xe.json": json.dumps([{"cycle": "17.6", "eol": day(300)}, {"cycle": "17.60", "eol": True}]),
    "any.json": json.dumps(
        {
            "schema_version": "1.2.1",
            "result": {"name": "cisco-ios-xe", "releases": [{"name": "17.6", "isEol": True, "eolFrom": day(300)}]},
        }
    ),
    "page.md": f'---\npermalink: /cisco-ios-xe\nreleases:\n  - releaseCycle: "17.6"\n    eol: {day(300)}\n---\n> [',
}


@pytest.mark.parametrize("name", ENDOFLIFE)
def test_endoflife_files(estate, write, name):
    estate("feeds import", write(name, ENDOFLIFE[name]))
    assert [row["status"] for row in estate.json("eol core --within 18m", status=1)] == ["ending", "unknown"]
    assert [row["part"] for row in estate.json("eol core --within 6m")] == ["hardware"]


def test_the_operators_table(estate, write):
    rows = [f"eos;4.28;;{day(0)}", f"EOS;4;;{day(-9)}", f";;DCS-7050*;{day(-1)}", ";;DCS-7280DR3-24;31.12.2099"]
    estate(
        "feeds import",
        write("dates.csv", "\ufeffOur dates\r\nPlatform;Train;Model;End of support\r\n" + "\r\n".join(rows)),
    )
    found = {(row["device"], row["part"]): row["status"] for row in estate.json("eol leaf edge --all", status=1)}
    assert found == {
        ("leaf", "hardware"): "ended",
        ("leaf", "software"): "ending",
        ("edge", "software"): "ending",
        ("edge", "hardware"): "supported",
    }
    unclear = write("dates.csv", "platform,train,end_of_support\neos,4.28,03/04/2027\n")
    assert "line 2: end_of_support '03/04/2027' could have its day" in estate("feeds import", unclear, status=2).err


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(url.query))
        server.asked.append((url.path, query, self.headers.get("apiKey")))
        start = int(query.get("startIndex", 0))
        answers = {
            "/kev": kev_file(1),
            "/nvd": nvd_file(*server.records[start : start + 2], total=len(server.records)),
            "/eol/cisco-ios-xe": ENDOFLIFE["any.json"],
            "/cve/CVE-2099-0003": json.dumps(cve5(3, "Arista", "EOS", {"version": "4.28.1", "status": "affected"})),
        }
        refusal = server.refusals.pop() if url.path == "/nvd" and start and server.refusals else None
        self.send_response(refusal or (200 if url.path in answers else 404))
        self.end_headers()
        self.wfile.write(answers.get(url.path, "").encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        bare = [nvd(number, text="Arista EOS has a flaw.") for number in (3, 4)]
        server.records, server.asked, server.refusals, server.slept = [nvd(1, OLD_EOS), nvd(2), *bare], [], [], []
        for name in ("nvd", "kev", "cve", "eol"):
            monkeypatch.setenv(f"NETKEEL_{name.upper()}_URL", f"http://127.0.0.1:{server.server_port}/{name}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("NVD_API_KEY", raising=False)
        monkeypatch.setattr(download.time, "sleep", server.slept.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_an_update_pages_waits_retries_and_then_asks_only_for_changes(estate, publisher, monkeypatch):
    publisher.refusals = [503, 403]
    estate("feeds update")
    assert listed(estate, "vulns leaf") == [("leaf", 1, "affected"), ("leaf", 3, "affected"), ("leaf", 4, "possible")]
    assert [query["startIndex"] for path, query, _ in publisher.asked if path == "/nvd"] == ["0", "2", "2", "2"]
    assert publisher.slept[0] == 0 < publisher.slept[1] <= 6
    assert publisher.slept[2:4] == list(download.RETRY_PAUSES[:2])
    publisher.asked.clear()
    monkeypatch.setenv("NVD_API_KEY", "marker-key")
    run = estate("feeds update --only nvd --only kev")
    assert [(path, "lastModStartDate" in query, key) for path, query, key in publisher.asked[:2]] == [
        ("/kev", False, None),
        ("/nvd", True, "marker-key"),
    ]
    assert "marker-key" not in run.out + run.err + estate("audit").out


def test_a_failed_update_leaves_the_old_data(estate, write, publisher):
    estate("feeds import", write("n.json", nvd_file(nvd(9, OLD_EOS))))
    before, publisher.refusals = estate.json("feeds list"), [503] * 9
    assert "503" in estate("feeds update", status=2).err
    assert estate.json("feeds list") == before
    assert listed(estate, "vulns leaf") == [("leaf", 9, "affected")]


def test_a_long_absence_is_asked_for_in_windows_that_nvd_allows():
    now = datetime.now(UTC)
    windows = [
        [*map(datetime.fromisoformat, one.values())] for one in download._windows(now - timedelta(days=300), now)
    ]
    assert [(end - start).days for start, end in windows] == [120, 120, 60]

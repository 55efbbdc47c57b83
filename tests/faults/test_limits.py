"""Each stated limit is the one in force, and input far past it is refused within a cap on memory and processor time."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path

import pytest
from dulwich.object_format import SHA1
from dulwich.objects import Blob, Commit, Tree
from dulwich.pack import REF_DELTA, UnpackedObject, write_pack_data, write_pack_index
from dulwich.repo import Repo

import platforms
from collectors import documents, files, syslog_frames, values, workbooks
from collectors.devices import sessions
from collectors.feeds import files as feed_files
from collectors.feeds import streams
from collectors.sources import ansible_hosts, git_trees
from collectors.sources.git_history import Repositories
from collectors.sources.git_packs import _size
from netkeel.usecases.audits import bundles
from netkeel.usecases.keys import archive
from netkeel.usecases.templates import limits as templates
from netmodel.capture import Completeness, Config
from netmodel.errors import BadInput, Rejected
from platforms import limits
from platforms.structured import yaml_reader
from tests.faults.children import capped

STATED = {
    "A config, table, YAML, JSON, key or CA file": [files.MAX_FILE_BYTES],
    "A device's answer to one command": [sessions.MOST_BYTES],
    "A config's size": [limits.MAX_CHARACTERS, limits.MAX_LINES],
    "A line of a config, unless it is JSON": [limits.MAX_LINE_LENGTH],
    "A number in a config": [limits.MAX_DIGITS],
    "Nesting in a config": [limits.MAX_DEPTH],
    "One VLAN, port or line range": [limits.MAX_RANGE],
    "All the ranges, groups and profiles of a config, expanded": [limits.MAX_EXPANDED],
    "The aliases of a YAML config, expanded": [yaml_reader.MAX_ALIASED],
    "Other YAML and JSON, with aliases expanded": [documents.MAX_DEPTH, documents.MAX_VALUES],
    "A cell of a table": [values.MAX_TEXT_LENGTH],
    "A workbook": [workbooks.MAX_UNPACKED_BYTES, workbooks.MAX_CELLS],
    "An Ansible inventory, with ranges expanded": [ansible_hosts.MAX_HOSTS, ansible_hosts.MAX_LINE_LENGTH],
    "A template": [templates.MAX_TEMPLATE, templates.MAX_RANGE],
    "Rendering a template for one device": [templates.MAX_SIZE, templates.MAX_SECONDS],
    "A feed, plain, gzipped or in a zip": [
        streams.MAX_RECORD_BYTES,
        streams.MAX_FEED_BYTES,
        feed_files.MAX_ARCHIVE_FILES,
    ],
    "A git repository": [files.MAX_FILE_BYTES, git_trees.MAX_PATHS],
    "An evidence bundle": [bundles.MAX_UNPACKED_BYTES],
    "A file for `store restore`": [archive.MOST_MEMBERS],
    "A syslog message": [syslog_frames.LONGEST_MESSAGE],
}
HUGE = 4_000_000_000
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
INDENTED = ("eos", "nxos", "ios", "iosxr", "os10", "frr")
CONFIGS = [
    *((platform, "hostname a\ndescription " + "x" * 70_000) for platform in INDENTED),
    *((platform, "".join(f"{' ' * n}router bgp {n}\n" for n in range(5000))) for platform in INDENTED),
    *((platform, f"vlan 1-{HUGE}\n") for platform in ("eos", "nxos", "ios")),
    ("eos", "!\n" * 1_000_001),
    ("eos", "interface Ethernet1-999999\n   mtu 9000\n"),
    ("eos", "vlan 1-4094\n" * 300),
    ("nxos", "interface Ethernet1/1-999999\n  mtu 9000\n"),
    ("ios", "line vty 0 999999999\n login\n"),
    ("os10", "interface range ethernet1/1/1-1/1/999999\n mtu 9000\n"),
    ("os10", f"ip access-list A\n seq 1 permit tcp any any eq {'9' * 5000}\n"),
    ("junos", "a {\n" * 5000 + "}\n" * 5000),
    ("junos", f'set interfaces interface-range all member "et-{"[0-16000]" * 5000}"\n'),
    ("junos", "set interfaces interface-range all member-range et-0/0/0 to et-0/0/999999\n"),
    ("sonic", '{"PORT": ' * 5000 + "1" + "}" * 5000),
    ("cumulus", f"nv set interface swp1-{HUGE} link mtu 9000\n"),
    ("cumulus", "- set:\n" + "".join(f"    {line}\n" for line in ALIASES.splitlines())),
    ("srlinux", f"set / interface ethernet-{'{1..16000}' * 5000} mtu 9000\n"),
    ("srlinux", "a {\n" * 5000 + "}\n" * 5000),
]


def zipped(name, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as file:
        file.writestr(name, content)
    return buffer.getvalue()


def endless_record():
    """Two GiB, as gzip members of one MiB."""
    return gzip.compress(b'{"vulnerabilities": [{"cve": "') + gzip.compress(b"x" * 2**20) * 2048


FILES = [
    ("import", "big.cfg", None, "64 MiB"),
    ("device import", "big.csv", None, "64 MiB"),
    ("user add ann --role viewer --ssh-key", "big.pub", None, "64 MiB"),
    ("device import", "cell.csv", f"name,role\nleaf1,{'x' * 501}\n", "500"),
    ("device import", "aliases.yaml", ALIASES, "3,000,000 values"),
    ("device import", "deep.json", "[" * 100_000, "nest"),
    ("device import", "hosts.ini", f"[leaves]\nleaf[1:{HUGE}]\n", "100,000"),
    ("device import", "hosts.ini", f"[leaves]\nleaf{'[1:99999]' * 1000}\n", "100,000"),
    ("policy set", "aliases.yaml", ALIASES, "3,000,000 values"),
    ("migrate oxidized", "config", "source:\n" + "- " * 5000, "too large or deep"),
    ("feeds import", "nvd.json.gz", endless_record, "32 MiB"),
    ("feeds import", "nvd.zip", lambda: zipped("nvd.json.gz", endless_record()), "32 MiB"),
    ("feeds import", "nvd.zip", zipped("nvd.json", "{}", zipfile.ZIP_BZIP2), "deflate"),
    ("feeds import", "nvd.zip", zipped("inner.zip", ""), "another archive"),
    ("bundle verify", "bundle.zip", zipped("manifest.json", "{}", zipfile.ZIP_LZMA), "deflate"),
]


def test_the_manual_states_the_limits_that_are_in_force():
    page = Path(__file__).parents[2].joinpath("docs/limits.md").read_text()
    rows = re.findall(r"^\| (.+) \| (.+) \|$", page.partition("## Faults")[0], re.MULTILINE)[1:]
    units = {"": 1, " MiB": 2**20, " GiB": 2**30}

    def numbers(cell):
        return [int(digits.replace(",", "")) * units[unit] for digits, unit in re.findall(r"(\d[\d,]*)( .iB|)", cell)]

    assert {label: numbers(cell) for label, cell in rows} == STATED


@pytest.mark.parametrize(("platform", "text"), CONFIGS, ids=lambda value: value[:30])
def test_a_config_past_a_limit(platform, text):
    reader = platforms.get(platform)

    def read():
        with pytest.raises(Rejected, match="the limit is"):
            platforms.read_facts(reader, Config(text, Completeness.VERIFIED))

    capped(read)


@pytest.mark.parametrize(("command", "name", "content", "complaint"), FILES, ids=lambda value: str(value)[:20])
def test_a_file_past_a_limit(netkeel, write, command, name, content, complaint):
    path = write(name, content() if callable(content) else content or "")
    if content is None:
        with path.open("wb") as sparse:
            sparse.truncate(HUGE)

    def refuse():
        run = netkeel(command, name, status=1 if command == "import" else 2)
        assert complaint in " ".join((run.out + run.err).split())

    capped(refuse)


def test_a_workbook_that_unpacks_without_end(netkeel, write, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 2**20)
    path = write("devices.xlsx", zipped("xl/sharedStrings.xml", b" " * 2**21))
    assert "1 MiB unpacked" in netkeel("device import", path, status=2).err


@pytest.mark.parametrize("form", ["loose", "packed", "delta"])
def test_a_git_object_past_the_limit_is_never_unpacked(tmp_path, form):
    repo, base, bomb = Repo.init_bare(tmp_path), Blob.from_string(b"x" * 2**16), b"\xbb" * 20
    (tree := Tree()).add(b"r1", 0o100644, bomb.hex().encode())
    commit = Commit.from_string(b"tree %s\nauthor a <a> 1 +0000\ncommitter a <a> 1 +0000\n\n" % tree.id)
    for one in (tree, commit):
        repo.object_store.add_object(one)
    repo.refs[b"HEAD"] = commit.id
    if form == "loose":
        packer, size = zlib.compressobj(1), 400 * 2**20
        head = packer.compress(b"blob %d\0" % size) + packer.flush(zlib.Z_FULL_FLUSH)
        piece = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
        (folder := tmp_path / "objects/bb").mkdir(exist_ok=True)
        (folder / ("b" * 38)).write_bytes(head + piece * 400)
    else:
        whole = UnpackedObject(Blob.type_num, sha=base.sha().digest(), decomp_chunks=base.chunked)
        delta = _size(2**16) + _size(2**32) + b"\x80" * 2**16  # Each of those copies all of the base.
        if form == "delta":
            large = UnpackedObject(REF_DELTA, delta_base=whole.sha(), sha=bomb, decomp_chunks=[delta])
        else:
            large = UnpackedObject(Blob.type_num, sha=bomb, decomp_chunks=[bytes(2**20)] * 65)
        with (tmp_path / "objects/pack/pack-1.pack").open("wb") as pack:
            entries, checksum = write_pack_data(
                pack.write, iter([whole, large]), SHA1, num_records=2, compression_level=1
            )
        with (tmp_path / "objects/pack/pack-1.idx").open("wb") as index:
            write_pack_index(index, sorted((sha, *place) for sha, place in entries.items()), checksum)

    def read():
        with Repositories(lambda *_: None) as repositories, pytest.raises(BadInput) as refusal:
            repositories.read(tmp_path)["r1"][0].read()
        assert "64 MiB" in refusal.value.message or "maximum" in str(refusal.value.__cause__)

    capped(read)

import shutil
import subprocess

import pytest

from netkeel.cli.completing import complete
from tests.netkeel.commands.tree import ROOT

DEVICES = (
    "name,site,role\nleaf1,ams,leaf\nleaf2,fra,leaf\nleaf3,ams,leaf\nleaf$(id),ams,\nleaf 4,ams,\nspine1,ams,spine\n"
)
# The line up to the cursor, the words offered, and whether files are too.
CASES = [
    ("dev", "device", False),
    ("--log debug hi", "history", False),
    ("device re", "rename retire", False),
    ("baseline ", "set list remove", False),
    ("plant rack e", "edit", False),
    ("audit --l", "--limit", False),
    ("check --pack l", "lossless lifecycle", False),
    ("check --pack=lo", "--pack=lossless", False),
    ("check -o ", "", True),
    ("check l", "leaf1 leaf2", True),
    ("show ", "leaf1 leaf2 spine1", False),
    ("show --reason 'a b' 'sp", "spine1", False),
    ("doctor leaf1 --t", "--timeout", False),
    ("backup leaf1 s", "spine1 site= serial=", False),
    ("backup site=", "site=ams site=fra", False),
    ("backup role=s", "role=spine", False),
    ("backup colour=", "", False),
    ("device edit leaf1 --site f", "fra", False),
    ("incident --between leaf1 sp", "spine1", False),
    ("drift l", "list leaf1 leaf2", True),
    ("drift leaf1 --k", "--kind", False),
    ("search l", "", False),
    ("show --at never --tz Mars sp", "spine1", False),
    ("nonsense ", "", False),
]


def test_it_offers_what_fits_and_leaves_the_store_as_it_was(netkeel, write, tmp_path, monkeypatch):
    netkeel("device import", write("devices.csv", DEVICES))
    netkeel("device retire leaf3")
    shutil.rmtree(tmp_path / "config")  # The key file.

    def files():
        return {path: path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file()}

    before = files()
    for line, words, with_files in CASES:
        offer = complete(ROOT, f"netkeel {line}")
        assert (list(offer.words), offer.files) == (words.split(), with_files), line
    assert netkeel("completion zsh --line 'netkeel whoa'").out.startswith("words\nwhoami\tShow whose")
    assert files() == before
    monkeypatch.setenv("NETKEEL_TOKEN", "any")
    assert not complete(ROOT, "netkeel show ").words


def test_it_sees_what_an_open_store_has_just_written(netkeel, workspace):
    netkeel("device add leaf1")
    assert list(complete(ROOT, "netkeel show ").words) == ["leaf1"]


def test_a_missing_or_damaged_store_gives_no_names(storeless, write, tmp_path):
    assert storeless("completion bash --line 'netkeel show '").out == "words\n"
    assert not (tmp_path / "home").exists()
    write("home/cmdb.sqlite", "not a database" * 100)
    assert storeless("completion bash --line 'netkeel show '").out == "words\n"


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_script_is_of_its_shell(storeless, write, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    subprocess.run([shell, "-n", write("script", storeless(f"completion {shell}").out)], check=True)


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_bash_replaces_only_what_follows_the_equals_sign(storeless):
    script = storeless("completion bash").out + (
        "answer() { printf 'words\\nsite=ams\\tA meaning\\n'; }\n"
        "COMP_LINE='answer backup site=a' COMP_POINT=20; _netkeel answer a; echo \"${COMPREPLY[@]}\""
    )
    assert subprocess.check_output(["bash", "-c", script], text=True) == "ams\n"

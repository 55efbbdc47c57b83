import asyncio
import threading
from dataclasses import replace

from textual.app import App

from cmdb.versions import add_version
from netkeel.tui.devices import DevicesPane
from netkeel.tui.findings import FindingsPane
from netkeel.tui.history import HistoryScreen
from netkeel.tui.marks import Tone, bar, mark
from netkeel.tui.side_by_side import whole_texts
from netkeel.tui.table import Column, Table
from netkeel.tui.welcome import Welcome
from netkeel.tui.work import in_background
from netkeel.usecases.people.sign_in import by_token
from netkeel.usecases.read_history import diff_configs, show_config
from netmodel.capture import Completeness, Config
from netmodel.secret import Secret
from tests.netkeel.samples import SECRET, eos
from tests.netkeel.tui.driver import WIDE

HOSTILE = "[/x][@click=app.quit]y\x1b[2J\x1b]0;t\x07\u202e"
AS_SHOWN = "[/x][@click=app.quit]y^[[2J"


def test_an_empty_store_shows_how_to_begin_and_then_fills_in(netkeel, workspace, write, drive, looks_right):
    console = drive(replace(workspace, actor="alice"))
    looks_right(console)
    for keys in ("2 enter b B", "3 enter R", "3 enter a R s u"):
        assert "no devices" in console.press(keys)
    netkeel("import", write("leaf1.cfg", eos("leaf1")))
    console.press("1")
    assert "! 1 never-backed-up" in console.call(console.app.look_at_store)
    assert "? unknown  No RoCE was found" in console.text


def test_with_no_store_it_offers_the_demo(storeless, tmp_path):
    assert "needs a terminal" in storeless("tui", status=2).err

    async def welcome():
        async with (app := Welcome(tmp_path)).run_test() as pilot:
            await pilot.pause(0)
            shown = app.export_screenshot()
            app.action_demo()
        return shown, app.return_value

    shown, wants_demo = asyncio.run(welcome())
    assert "netkeel&#160;init" in shown
    assert wants_demo


def test_device_text_stays_text_and_secrets_stay_hidden(netkeel, workspace, write, drive):
    name = "[b]x"
    netkeel("device add", name, "--platform", "eos", "--site", "[red]")
    netkeel("import", write(f"{name}.cfg", eos(name)))
    netkeel("baseline set", name)
    changed = f"alias a {HOSTILE}\n" + eos(name, peer=HOSTILE).replace(SECRET, f"{SECRET}2")
    with workspace.write() as store:  # An import would strip the escape codes.
        add_version(store, name, "eos", Config(changed, Completeness.VERIFIED), "backup:exec")
        store.audit("backup", name, "new")
    console = drive(workspace, WIDE)
    screens = [console.settle(), console.press("3"), console.press("enter"), console.press("w"), console.press("3 3")]
    screens += [console.open("device", device=name, tab=tab) for tab in ("config", "history")]
    screens += [console.press("2") and console.call(console.app.notify, HOSTILE, title=HOSTILE, markup=True)]
    for screen in screens:
        assert AS_SHOWN in screen
        assert name in screen
        assert not {"\x1b", "\x07", "\u202e"} & set(screen)
        assert SECRET not in screen
    console.press(":")
    console.type("[b]")
    console.wait_for(f"{name}  device")
    console.press("enter")
    console.until(lambda: console.app.page.heading == name)

    old, new = (show_config(workspace, f"{name}@{number}")[1] for number in (1, 2))
    pairs = whole_texts(old, new, diff_configs(workspace, name).lines)
    assert any(pair.differs and "secret changed" in pair.right.text for pair in pairs)

    assert "@2" in console.call(console.app.push_screen, HistoryScreen(workspace, name))


def test_the_released_panes_work_in_any_app(netkeel, workspace, write):
    netkeel("import", write("leaf1.cfg", eos("leaf1")))

    async def run():
        async def until(is_so):
            async with asyncio.timeout(40):
                while not is_so():
                    await asyncio.sleep(0.02)

        async with (app := App()).run_test():
            await app.mount(DevicesPane(workspace), FindingsPane(workspace))
            await until(lambda: all(table.rows for table in app.query(Table)))
            app.query(Table).first().action_choose()
            await until(lambda: app.screen_stack[1:])
            await app.push_screen(HistoryScreen(workspace, "leaf1"))
            await until(lambda: any(table.rows for table in app.screen.query(Table)))

    asyncio.run(run())


def test_slow_work_shows_progress_is_cancelled_and_does_not_hold_up_quitting(workspace, drive, monkeypatch):
    console, release, answers = drive(workspace), threading.Event(), []
    console.settle()
    page = console.app.page

    def slow(task):
        task.progress(3, 10)
        release.wait()
        return "stale"

    def start(work):
        console.app.call_later(page.work, "Thinking", work, answers.append, answers.append)

    start(slow)
    console.wait_for("Thinking 3/10  x cancel")
    start(lambda task: "fresh")
    console.until(lambda: answers)
    start(slow)
    console.wait_for("Thinking 3/10")
    console.press("x")
    monkeypatch.delenv("NETKEEL_DEBUG")
    console.call(in_background, page, "", lambda: {}[SECRET], answers.append, answers.append)
    release.set()
    console.settle()
    assert answers == ["fresh", "Cancelled. Press r to try again.", "netkeel failed unexpectedly (KeyError)."]

    start(lambda task: task.stop.wait())
    console.wait_for("Thinking")
    console.press("q", settle=False)
    console.until(lambda: False)
    assert console.app.return_code == 0


def test_a_refusal_is_a_message_and_a_revoked_token_ends_the_session(netkeel, workspace, write, drive):
    netkeel("import", write("leaf1.cfg", eos("leaf1")))
    token = netkeel.json("token add desk --role viewer")["token"]
    console = drive(by_token(workspace, Secret(token), "test"), WIDE)
    assert "may not do this (back up)" in console.press("2 b")
    assert "token:desk · viewer" in console.text
    netkeel("token revoke desk")
    console.call(console.app.look_at_store)
    console.until(lambda: False)
    assert "was revoked" in console.app.signed_out


def test_help_the_palette_and_the_themes(workspace, drive):
    console = drive(workspace)
    assert "Back up this device now" in console.press("2 ?")
    console.press("escape :")
    console.type("light theme")
    console.wait_for("Switch between the dark")
    console.press("enter")
    console.until(lambda: not console.app.current_theme.dark)
    assert "▸Timeline" in console.press("]")
    assert "▸Drift" in console.click("Drift")


def test_a_table_reads_only_the_rows_that_it_needs(workspace, drive):
    console, read, chosen = drive(workspace), set(), []
    table = Table([Column("Number", lambda row: read.add(row) or f"row {row}")], choose=chosen.append)
    console.press("2")
    console.call(console.app.page.mount, table)
    console.call(table.show, range(100_000))
    console.call(table.focus)
    assert "▌row 99999" in console.press("G")
    console.click("row 99998")
    console.click("row 99998")
    assert chosen == [99_998]
    assert len(read) < 300


def test_what_is_not_known_never_looks_like_a_pass():
    assert [mark(word).plain for word in ("pass", "unknown", "novel")] == ["✓ pass", "? unknown", "? novel"]
    assert len({tone.sign for tone in Tone}) == len(Tone)
    assert bar({"fail": 1, "unknown": 1, "pass": 9998}, 6).plain == "■┄━━━━"

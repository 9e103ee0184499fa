"""How clients differ, and what happens when they go wrong."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import isaac
from tests.editor.editor import PATIENCE, Editor, Refused
from tests.editor.programs import isaac_gets_hurt, line_of

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("order", ["launch break done", "break launch done", "break done launch"])
def test_configuration_may_come_in_any_order(editor, rom, source, order):
    editor.initialize(adapterID="gbcore")
    assert not editor.events and editor.event("initialized") == {}
    steps = {
        "launch": lambda: editor.launch(program=rom, window=False),
        "break": lambda: editor.break_at(source, line_of(source, "ld sp,")),
        "done": editor.configurationDone,
    }
    (point,) = {step: steps[step]() for step in order.split()}["break"]
    if order.startswith("break"):
        assert point["reason"] == "pending"
        point = editor.event("breakpoint")["breakpoint"]
    assert point["verified"] and editor.event("stopped")["hitBreakpointIds"] == [point["id"]]


def test_lines_may_count_from_zero_and_paths_may_be_uris(editor, rom, source):
    editor.open(rom.as_uri(), {"linesStartAt1": False, "columnsStartAt1": False, "pathFormat": "uri"})
    line = line_of(source, "and 7") - 1
    assert editor.break_at(source.as_uri(), line)[0]["line"] == line
    editor.go()
    frame = editor.stack()[0]
    assert (frame["source"]["path"], frame["line"], frame["column"]) == (source.as_uri(), line, 0)


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_project_behind_a_link_keeps_the_editors_paths(editor, rom, tmp_path):
    (link := tmp_path / "link").symlink_to(rom.parent)
    assert editor.open(link / "game.gb").stack()[0]["source"]["path"] == str(link / "game.asm")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"program": "gone.gb"}, "gone.gb"),
        ({"program": None}, '"program" is missing'),
        ({"model": "gba"}, "gba"),
        ({"sources": ["nowhere"]}, "nowhere"),
        ({"sources": [3]}, "must be text"),
        ({"replay": "gone.replay"}, "gone.replay"),
        ({"state": __file__}, "state"),
        ({"window": "no"}, "true or false"),
    ],
)
def test_a_bad_launch_is_refused_and_another_may_follow(editor, rom, options, words):
    with pytest.raises(Refused, match=words):
        editor.launch(**{"program": rom, "window": False, **options})
    assert editor.open(rom).value("pc") == 0x100


def test_every_bad_request_gets_an_answer(editor, rom):
    commands = """attach next stepIn stepOut stepBack reverseContinue stackTrace scopes variables evaluate setVariable
        setExpression locations readMemory writeMemory disassemble source exceptionInfo breakpointLocations
        dataBreakpointInfo setBreakpoints setDataBreakpoints setFunctionBreakpoints setInstructionBreakpoints
        setExceptionBreakpoints"""
    names = "frameId variablesReference name value expression memoryReference count offset instructionCount line data"
    answered = 0
    for launched in (False, True):
        if launched:
            editor.open(rom)
        for command in commands.split():
            for value in (None, -1, 1 << 70, "", "0x10", "\0\ud800", [1], {"path": 1}, [{}], [{"line": -5}]):
                members = dict.fromkeys([*names.split(), "source", "breakpoints", "filters"], value)
                for arguments in (members, members | {"memoryReference": "0x100", "source": {"path": str(rom)}}):
                    try:
                        editor.request(command, arguments)
                    except Refused as error:
                        answered += bool(str(error))
    assert answered > 700
    for body in (b"{", b"[]", b"\xff", b"[" * 100_000):
        editor.send(body)
        assert "JSON" in editor.event("output")["output"]
    with pytest.raises(Refused, match="must be an object"):
        editor.request("evaluate", [1])


def test_a_running_game_can_be_watched_and_paused_but_not_stepped(editor, rom):
    editor.open(rom, stopOnEntry=False)
    while editor.value("frame") < 3:
        pass
    with pytest.raises(Refused, match="pause it first"):
        editor.next(threadId=1)
    assert editor.go("pause")["reason"] == "pause" and editor.stack()
    editor.terminate()
    assert editor.event("exited") == {"exitCode": 0} and editor.event("terminated") == {}
    editor.disconnect()


def test_the_process_ends_with_its_client_and_prints_nothing_else(rom, tmp_path):
    noise = "import atexit, os; atexit.register(print, 'noise'); atexit.register(os.write, 1, b'noise')"
    (tmp_path / "sitecustomize.py").write_text(noise)
    editor = Editor.with_process(env=os.environ | {"PYTHONPATH": str(tmp_path)})
    editor.open(rom, window=True, stopOnEntry=False).hang_up()
    assert editor.process.wait(PATIENCE) == 0 and editor.process.stderr.read().count(b"noise") == 2
    editor.process.stderr.close()
    assert editor.event("terminated") == {}
    with pytest.raises(AssertionError, match="the end of the stream"):
        editor.take()


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_a_signal_ends_the_process_with_its_window(rom):
    editor = Editor.with_process()
    with editor.process:
        editor.open(rom, window=True).threads()
        editor.process.terminate()
        assert editor.event("terminated") == {} and editor.process.wait(PATIENCE) == 0


def test_a_stream_that_is_not_the_protocol_ends_it():
    command = [sys.executable, "-m", "gbcore", "dap"]
    result = subprocess.run(command, input=b"hello\r\n\r\n", capture_output=True, timeout=PATIENCE)
    assert (result.returncode, result.stdout) == (2, b"") and b"Content-Length" in result.stderr


def test_a_slow_start_is_not_taken_for_work_that_outlasts_the_client():
    slow_start = """
import sys, time, types
def find_spec(name, *_):
    time.sleep(2.5 * (name == "gbcore.editor.adapter"))
sys.meta_path.insert(0, types.SimpleNamespace(find_spec=find_spec))
from gbcore.cli import main
main()
"""
    result = subprocess.run([sys.executable, "-c", slow_start, "dap"], input=b"", capture_output=True, timeout=PATIENCE)
    assert (result.returncode, result.stdout) == (0, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a system that may have no display")
def test_no_display_is_an_error(rom):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    editor = Editor.with_process(env={name: value for name, value in os.environ.items() if name not in hidden})
    with editor.process:
        with pytest.raises(Refused, match=r'no display.*"window": false'):
            editor.launch(program=rom)
        editor.disconnect()
        assert editor.process.wait(PATIENCE) == 0


def test_the_repositorys_own_configuration_debugs_isaac(editor):
    text = (ROOT / ".vscode" / "launch.json").read_text().replace("${workspaceFolder}", ROOT.as_posix())
    configuration = json.loads(text)["configurations"][0]
    (debugger,) = json.loads((ROOT / "editors/vscode/package.json").read_text())["contributes"]["debuggers"]
    known = {*debugger["configurationAttributes"]["launch"]["properties"], "type", "request", "name", "windows"}
    assert configuration["type"] == debugger["type"] and known >= configuration.keys()
    editor.open(**configuration).setFunctionBreakpoints(breakpoints=[{"name": "Main"}])
    editor.go("next")
    assert "rom_build" in editor.stack()[0]["source"]["path"]


def test_with_microsofts_client(tmp_path):
    folder = Path(__file__).with_name("node")
    if not (shutil.which("node") and (folder / "node_modules").is_dir()):
        pytest.skip("needs Node.js and `make node`")
    replay, gb = isaac_gets_hurt(tmp_path)
    write = gb.debug.last_write("global_.isaac.hp")
    facts = {"program": isaac.ROM, "replay": replay, "path": write.source.path, "line": write.source.line}
    env = os.environ | {"FACTS": json.dumps(facts | {"python": sys.executable, "hp": write.old}, default=str)}
    result = subprocess.run(["node", "adapter.test.js"], cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr

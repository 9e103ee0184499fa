"""Checks the game's tests: they must catch planted faults, and not notice padding. Run by `make faults`."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rom_build.build import SOURCE, build

ROOT = SOURCE.parent
NEEDED = 19
# The tests of single rules run before the replays, whose snapshots differ in many fields once play has parted.
SUITE = [f"tests/isaac/test_{name}.py" for name in ("isaac", "elements", "items", "enemies", "rooms", "floors")]
REPLAYS = ["tests/isaac/test_replays.py", "-k", "not pyboy and not gambaterm and not unwritten and not mashing"]

# A file of rom_build/rules, the label after which one line changes, that line before and after, and the field that
# the first failure must name.
FAULTS = [
    ("hits", "HurtElement:", "sub d", "sub e", "hp"),
    ("hits", "HurtElement:", "jr c, KillElement", "nop", "hp"),
    ("hits", "CountKill:", "inc [hl]", "nop", "kills"),
    ("elements", "Touch:", "call c, Block", "nop", "isaac.x"),
    ("hits", "; Finding", "DEF SALVAGE_KILLS EQU 8", "DEF SALVAGE_KILLS EQU 4", "isaac.hp"),
    ("tears", "AddToRing:", "ld [hl], 0", "ld [hl], 1", "issac_tear_pointer"),
    ("tears", "FlyTear:", "jp c, EndTear", "jp z, EndTear", "direction.alive"),
    ("shots", "FlyShot:", "and STOPS_TEARS", "and STOPS_MIST", "isaac.hp"),
    ("shooting", "Shoot:", "call ReverseY", "nop", "direction"),
    ("health", "HurtIsaac:", "ld [hl], RECOVER_FRAMES", "ld [hl], 1", "isaac.recover"),
    ("health", "HealIsaac:", "jr c, .store", "jr .store", "isaac.hp"),
    ("isaac", "Steer:", "ld d, e", "nop", "isaac.speed"),
    ("isaac", "Turn:", "and ISAAC_TEARS_A_PRESSED_MASK", "and ISAAC_TEARS_B_PRESSED_MASK", "isaac.tears"),
    ("bombs", "DropBomb:", "dec [hl]", "nop", "isaac.bombs"),
    ("doors", "Unlock:", "dec [hl]", "inc [hl]", "run.keys"),
    ("pickups", "Buy:", "ld [wRun.coins], a", "nop", "run.coins"),
    ("items", "GrantKettle:", "add KETTLE_DMG", "sub KETTLE_DMG", "isaac.dmg"),
    ("enemies", "HiveAi:", "add HALF_TURN", "add QUARTER_TURN", "speed"),
    ("random", "; The random", "DEF RANDOM_TAPS EQU $B400", "DEF RANDOM_TAPS EQU $B800", "run.rng"),
    ("kinds", "Kinds:", "SpiderAi,     5,  6", "SpiderAi,     5,  7", "hp"),
]

PADDING = """
SECTION "Home padding", ROM0[$150]
    ds 333
SECTION "Rules padding", ROMX[$4000], BANK[1]
    ds 555
SECTION "RAM padding", WRAM0[$C0FF]
    ds 777
SECTION "HRAM padding", HRAM[$FF80]
    ds 5
"""


def run_suite(change):
    """Build a copy of the game that `change` has edited, and test it. Returns pytest's status and output."""
    with TemporaryDirectory() as temporary:
        root = Path(temporary)
        for name in "rom_build", "isaac", "tests/isaac":
            shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
        change(root / "rom_build")
        build(root / "rom_build", root / "isaac")
        command = [sys.executable, "-m", "pytest", "-xq", "--tb=short", "--import-mode=importlib", *SUITE, *REPLAYS]
        result = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=600)
        return result.returncode, result.stdout


def plant(source, file, label, old, new):
    path = source / "rules" / f"{file}.asm"
    text = path.read_text()
    start = re.search(f"^{re.escape(label)}", text, re.MULTILINE).start()
    at = text.index(old, start)
    path.write_text(text[:at] + new + text[at + len(old) :])


def names(field, output):
    """Whether the failed assertion, or a row of the table of a snapshot's differences, has the field."""
    lines = re.findall(r"^(?:    assert .*|[\w.\[\]]+(?=  .* by ))", output, re.MULTILINE)
    return any(re.search(rf"\b{re.escape(field)}", line) for line in lines)


def main():
    status, output = run_suite(lambda source: (source / "padding.asm").write_text(PADDING))
    print("Padding changed no snapshot." if status == 0 else f"With padding, the tests fail:\n{output}")
    caught = 0
    for *fault, field in FAULTS:
        failed, output = run_suite(lambda source, fault=fault: plant(source, *fault))
        test = re.search(r"^FAILED \S+::(\S+)", output, re.MULTILINE)
        named = failed == 1 and names(field, output)
        caught += named
        verdict = "MISSED" if not test else f"{field if named else 'NO FIELD NAMED'} in {test[1]}"
        print(f"{fault[0]}.asm, {fault[2]} -> {fault[3]}: {verdict}", flush=True)
    print(f"{caught} of {len(FAULTS)} faults were caught with their field named; {NEEDED} are needed.")
    return status or caught < NEEDED


if __name__ == "__main__":
    sys.exit(main())

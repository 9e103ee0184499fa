"""The check for RAM that is read before it is written."""

import copy
import io
import pickle

import pytest

from gbcore import Error, GameBoy
from tests.rgbds import assemble

RAM = """
SECTION "Variables", WRAM0[$C100]
wSource: ds 3
wCount: db
wMore: ds 4
wCopy: ds 8
wSet: db
wCode: ds 4
wEnd: db
SECTION "High", HRAM
hCount: db
hOther: db
SECTION "Banked", WRAMX[$D000]
wBanked: db
"""
COPY = "ld hl, wSource / ld de, wCopy / ld b, 8 / : ld a, [hl+] / ld [de], a / inc de / dec b / jr nz, :-"

CAUGHT = [
    "ld hl, wCount / inc [hl]",
    "ld hl, wCount / dec [hl]",
    "ld hl, wCount / bit 0, [hl]",
    "ld hl, wCount / set 0, [hl]",
    "ld hl, wCount / srl [hl]",
    "ld hl, wCount / cp [hl]",
    "ld hl, wCount / ld b, [hl]",
    "ld a, [wCount]",
    "ld a, [wCount] / ld [wCopy], a",
    "ld a, [wCount + $2000] / inc a",
    "ld hl, wCount / ld a, [hl+] / inc a",
    "ld hl, wCount / ld a, [hl-] / ld c, a / xor a / ld b, c / dec b",
    "ld de, wCount - 1 / inc de / ld a, [de] / and a",
    "ld hl, wCount / ld a, [hl+] / ld e, a / swap e",
    "ld hl, wCount / ld a, [hl+] / ld l, a / ld [hl], 0",
    "ld hl, wCount / ld a, [hl+] / ld c, a / add hl, bc",
    "ld hl, wCount / ld a, [hl+] / ldh [$FF43], a",
    "ld hl, wCount / ld a, [hl+] / ld [$2000], a",
    "ld hl, wCount / ld a, [hl+] / ld d, a / ld bc, 9000 / : dec bc / ld a, b / or c / jr nz, :- / inc d",
    "ld a, [wCount] / push af / xor a / pop bc / inc b",
    "ld sp, wCount / pop af / ld sp, $FFFE / jr c, @ + 2",
    f"{COPY} / ld hl, wCount / inc [hl]",
    f"{COPY} / ld hl, wCopy + 3 / inc [hl]",
]
QUIET = [
    COPY,
    f"{COPY} / xor a / ld [wCopy + 3], a / ld hl, wCopy + 3 / inc [hl]",
    f"ld [wSource], a / {COPY} / ld hl, wCopy / inc [hl]",
    "ld de, wSource / ld hl, $8000 / ld b, 8 / : ld a, [de] / ld [hl+], a / inc de / dec b / jr nz, :-",
    "ld hl, wSource / ld b, [hl] / inc hl / ld c, [hl] / ld hl, wCopy / ld [hl], b / inc hl / ld [hl], c",
    "ld a, [wCount] / ld [wCopy], a / ld a, [wMore] / ld [wCopy + 1], a / xor a / inc a",
    "ldh a, [hCount] / push af / ld a, 1 / ldh [hCount], a / pop af / ldh [hCount], a",
    "add sp, -4 / pop af / pop bc / push bc / pop de / ld bc, 0 / inc bc / or 1 - 2 & $FF / jr z, @ + 2",
    "ld hl, wSource / ld a, [hl+] / xor a / ld [wSet], a / inc a",
    "ld hl, wSource / ld c, $69 / ld a, [hl+] / ldh [c], a",
    "ld [wCount + $2000], a / ld [wBanked + $2000], a / ld hl, wCount / inc [hl] / ld hl, wBanked / inc [hl]",
]


def build(code, folder, **options):
    body = code.replace(" / ", "\n ")
    return assemble(f"Main:\n {body}\nDone: jr Done\n{RAM}", folder, **options)


def faults(gb, frames=8):
    gb.debug.enable_checks("unwritten")
    gb.tick(frames)
    return gb.debug.faults


@pytest.mark.parametrize("code", CAUGHT)
def test_a_use_names_the_variable_and_the_reader(tmp_path, code):
    fault = faults(GameBoy(build(code, tmp_path)))[0]
    assert (fault.variable, fault.label) == ("wCount", "Main")
    assert "wCount, which was never written" in fault.message


@pytest.mark.parametrize("code", QUIET)
def test_a_mere_copy_is_no_fault(tmp_path, code):
    assert faults(GameBoy(build(code, tmp_path))) == []


def test_running_it_is_one_fault(tmp_path):
    assert [fault.variable for fault in faults(GameBoy(build("jp wCount", tmp_path)), 1)] == ["wCount"]


def test_a_short_jump_from_code_in_ram_is_checked_too(tmp_path):
    code = "ld hl, $C800 / ld a, $18 / ld [hl+], a / ld [hl], $10 / jp $C800"
    assert [fault.variable for fault in faults(GameBoy(build(code, tmp_path)), 1)] == ["$C812"]


def test_hram_and_each_bank_have_their_own_marks(tmp_path):
    code = "ld hl, wBanked / ld [hl], a / inc [hl] / ld a, 2 / ldh [$FF70], a / inc [hl] / ldh a, [hCount] / inc a"
    found = faults(GameBoy(build(code, tmp_path, cgb=True)))
    assert [fault.variable for fault in found] == ["02:D000", "hCount"]


@pytest.fixture(scope="module")
def late(tmp_path_factory):
    """It sets one variable, and after five frames uses that one and another."""
    wait = "ld bc, 14000 / : dec bc / ld a, b / or c / jr nz, :-"
    return build(
        f"ld [wSet], a / {wait} / ld hl, wSet / inc [hl] / ld hl, wCount / inc [hl]", tmp_path_factory.mktemp("x")
    )


def reloaded(gb, **options):
    file, other = io.BytesIO(), GameBoy(gb.rom.path)
    other.debug.enable_checks("unwritten")
    gb.save_state(file, **options)
    other.load_state(file.getvalue())
    return other


def rewound(gb):
    gb.debug.enable_checks("unwritten")
    gb.tick(70)
    gb.debug.rewind(69)
    gb.debug.clear_faults()
    return gb


@pytest.mark.parametrize(
    "carry", [lambda gb: gb, copy.deepcopy, lambda gb: pickle.loads(pickle.dumps(gb)), reloaded, rewound]
)
def test_it_works_on_a_machine_that_ran_unchecked(late, carry):
    gb = GameBoy(late, random_ram=1)
    gb.tick(2)
    gb = carry(gb)
    assert [fault.variable for fault in faults(gb)] == ["wCount"] and not gb.debug.unchecked


def test_a_write_from_python_counts(late):
    gb = GameBoy(late)
    gb.structs.wCount = 0
    assert faults(gb) == []


def test_it_says_when_a_state_does_not_tell(late):
    gb = GameBoy(late)
    gb.tick(2)
    ours = gb.state_bytes()
    gb.set_fields({"marks.complete": False})
    other = reloaded(gb)
    assert faults(other) == [] and "0.1.0" in other.debug.unchecked["unwritten"]
    other.load_state(ours)
    assert len(faults(other)) == 1 and other.debug.unchecked
    other.debug.clear_faults()
    assert not other.debug.unchecked


@pytest.mark.parametrize("name", ["wCount", "wCo*", 0xC103, "Main"])
def test_a_variable_or_a_reader_can_be_allowed(late, name):
    gb = GameBoy(late)
    gb.debug.allow_unwritten(name)
    assert faults(gb) == []
    gb.debug.allow_unwritten()
    gb.reset()
    assert len(faults(gb)) == 1
    gb.debug.allow_unwritten(name)
    assert gb.debug.faults == []
    with pytest.raises(Error):
        gb.debug.allow_unwritten("wNo*")


def test_a_seed_made_of_all_ram_hides_no_later_fault(tmp_path):
    seed = "Seed: ld hl, $C000 / : add [hl] / inc hl / bit 5, h / jr z, :- / ret"
    gb = GameBoy(build(f"call Seed / ld hl, wCount / inc [hl] / jr Done\n{seed}", tmp_path))
    gb.debug.allow_unwritten("Seed")
    assert [(fault.label, fault.variable) for fault in faults(gb)] == [("Main", "wCount")]


def test_endless_copying_hides_no_use(tmp_path):
    gb = GameBoy(
        build(
            f"{COPY} / ldh a, [$FF00] / rra / jr c, Main / ld hl, wCount / inc [hl]",
            tmp_path,
        )
    )
    assert faults(gb, 60) == []
    gb.button("right", 10)
    gb.memory[0xFF00] = 0x20
    assert [fault.variable for fault in faults(gb)] == ["wCount"]

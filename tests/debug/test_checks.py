import pytest

from gbcore.errors import InvalidValueError
from tests.debug.program import boot


def faults(gb, frames=5):
    gb.debug.enable_checks()
    gb.tick(frames)
    return [(fault.kind, fault.label, fault.message) for fault in gb.debug.faults]


def test_a_sound_program_has_no_faults(gb):
    assert faults(gb, 130) == []
    gb.debug.rewind(70)
    assert faults(gb) == []


def test_reading_unwritten_ram(tmp_path):
    source = """
Main:
    ld [wSet], a
    ld a, [wSet]
Careless:
    ld a, [wUnset]
    jr Careless
SECTION "Variables", WRAM0
wSet: db
wUnset: db
"""
    gb = boot(source, tmp_path)
    assert faults(gb) == [("unwritten", "Careless", "Careless read wUnset, which was never written")]
    gb.debug.rewind(5)
    gb.debug.clear_faults()
    gb.debug.break_on_fault = True
    assert gb.tick() is False and "wUnset" in gb.debug.stop_reason


def test_using_locked_video_memory(tmp_path):
    gb = boot("Main:\n ld [$8000], a\nPeek:\n ld a, [$FE00]\n jr Main", tmp_path)
    assert sorted(faults(gb)) == [
        ("locked", "Main", "Main wrote $8000 while VRAM was locked"),
        ("locked", "Peek", "Peek read $FE00 while OAM was locked"),
    ]


@pytest.mark.parametrize("bottom", ["wStack:", ""])
@pytest.mark.parametrize(("depth", "expected"), [(8, []), (9, ["Recurse+2 pushed the stack into wScore"])])
def test_the_stack_reaching_a_variable(tmp_path, bottom, depth, expected):
    source = f"""
Main:
    ld sp, wStackTop
    ld b, {depth}
    call Recurse
    jr @
Recurse:
    dec b
    ret z
    call Recurse
    ret
SECTION "Variables", WRAM0
wLives: ds 8
wScore: db
{bottom} ds 16
wStackTop:
"""
    assert [message for _, _, message in faults(boot(source, tmp_path))] == expected


def test_checks_are_switched_off_by_kind(gb):
    gb.debug.enable_checks()
    gb.debug.disable_checks("stack")
    assert gb.debug.checks == {"unwritten", "locked"}
    with pytest.raises(InvalidValueError, match="no check 'bogus'"):
        gb.debug.disable_checks("locked", "bogus")
    assert gb.debug.checks == {"unwritten", "locked"}
    gb.debug.disable_checks()
    assert not gb.debug.checks

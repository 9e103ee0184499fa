"""What the APU sounds like, and that its short cuts cannot be heard."""

import random

import numpy as np
import pytest

from gbcore import GameBoy
from gbcore.core import FRAME_DOTS
from gbcore.core._core import decode_sections, encode_section
from gbcore.errors import StateError
from gbcore.hardware import WAVE_RAM
from gbcore.hardware import Register as Reg
from tests.rgbds import assemble

FAST_APU = 16
TRIANGLE = dict(enumerate(bytes.fromhex("0123456789ABCDEFFEDCBA9876543210"), WAVE_RAM.start))


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return assemble("Main: halt\n nop\n jr Main", tmp_path_factory.mktemp("idle"), cgb=True).read_bytes()


@pytest.fixture(scope="module")
def busy_rom(tmp_path_factory):
    """Runs in double speed if it can, and can be stopped at nearly any M-cycle."""
    source = "Main: cp $11\n jr nz, Loop\n ldh [$FF4D], a\n stop\nLoop: ds 500, 0\n jp Loop"
    return assemble(source, tmp_path_factory.mktemp("busy"), cgb=True).read_bytes()


def pulse(period):
    return {Reg.NR21: 0x80, Reg.NR22: 0xF0, Reg.NR23: period & 0xFF, Reg.NR24: 0x80 | period >> 8}


def wave(period):
    return {**TRIANGLE, Reg.NR30: 0x80, Reg.NR32: 0x20, Reg.NR33: period & 0xFF, Reg.NR34: 0x80 | period >> 8}


def noise(nr43):
    return {Reg.NR42: 0xF0, Reg.NR43: nr43, Reg.NR44: 0x80}


def write(gb, registers):
    for reg, value in registers.items():
        gb.memory[reg] = value


def record(gb, frames):
    return np.concatenate([gb.sound.ndarray.copy() for _ in range(frames) if gb.tick()]).astype(float)


def play(rom, registers, rate=48000, model="dmg"):
    """One second of sound, after the pop of switching it on."""
    gb = GameBoy(rom, model=model, sample_rate=rate)
    write(gb, {Reg.NR51: 0xFF, **registers})
    return record(gb, 75)[-rate:]


def spectrum(sound):
    """Power by hertz, of the left side of one second."""
    return np.abs(np.fft.rfft(sound[:, 0] * np.kaiser(len(sound), 12))) ** 2


@pytest.mark.parametrize("rate", [8000, 44100, 48000, 96000])
def test_samples_keep_time_with_the_clock(rom, rate):
    gb = GameBoy(rom, sample_rate=rate)
    assert len(record(gb, 200)) == gb.dots * rate >> 22


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_a_machine_starts_in_silence(rom, model):
    assert not record(GameBoy(rom, model=model), 5).any()


@pytest.mark.parametrize("rate", [22050, 44100, 48000, 96000])
@pytest.mark.parametrize(
    ("registers", "pitch"),
    [(pulse(1750), 131072 / 298), (pulse(1985), 131072 / 63), (wave(1750), 65536 / 298), (wave(2027), 65536 / 21)],
)
def test_tones_have_their_pitch_and_no_aliases_or_clicks(rom, registers, pitch, rate):
    power = spectrum(play(rom, registers, rate))[: rate * 2 // 5]
    harmonic = np.abs((np.arange(len(power)) + pitch / 2) % pitch - pitch / 2) < 8
    assert abs(power.argmax() - pitch) <= 1
    assert 10 * np.log10(power[~harmonic].sum() / power.sum()) < -45


@pytest.mark.parametrize("registers", [pulse(2047), pulse(2044), wave(2047), wave(2046)])
def test_ultrasound_is_silent(rom, registers):
    assert not play(rom, registers).any()


def test_the_volume_of_ultrasound_can_be_heard(rom):
    gb = GameBoy(rom, model="dmg")
    write(gb, pulse(2047))
    record(gb, 20)
    write(gb, {Reg.NR22: 0x70, Reg.NR24: 0x87})
    assert record(gb, 1).max() == pytest.approx(4 * 448, rel=0.1)


@pytest.mark.parametrize(("nr43", "steps"), [(0x00, 524288), (0x11, 131072), (0x21, 65536), (0x41, 16384)])
def test_white_noise_has_the_density_of_its_rate(rom, nr43, steps):
    sound = play(rom, noise(nr43))[:, 0]
    density = np.mean(np.abs(np.fft.rfft(sound)[300:3000]) ** 2) / len(sound)
    assert density == pytest.approx((7.5 * 448) ** 2 * 48000 / steps, rel=0.25)


def test_short_noise_is_a_tone(rom):
    power = spectrum(play(rom, noise(0x19)))[:16000]
    pitch = 131072 / 127
    assert sum(power[round(n * pitch) - 8 : round(n * pitch) + 8].sum() for n in range(1, 16)) > 0.9 * power.sum()


def test_panning_and_master_volume(rom):
    full = play(rom, pulse(1750)).std(axis=0)
    assert full == pytest.approx([7.5 * 448] * 2, rel=0.02)
    assert play(rom, {**pulse(1750), Reg.NR50: 0x30}).std(axis=0) == pytest.approx(full * [4 / 8, 1 / 8], rel=0.01)
    left = play(rom, {**pulse(1750), Reg.NR51: 0x20})
    assert left[:, 0].std() == pytest.approx(full[0], rel=0.01)
    assert not left[:, 1].any()


@pytest.mark.parametrize(("model", "charge"), [("dmg", 0.999958), ("cgb", 0.998943)])
def test_a_dac_pops_and_the_high_pass_filter_takes_it_away(rom, model, charge):
    gb = GameBoy(rom, model=model)
    gb.tick()
    write(gb, {Reg.NR22: 0x08})
    sound = record(gb, 12)[:, 0]
    assert sound[30] / sound[20] == pytest.approx(charge ** (10 * 4194304 / 48000), rel=0.01)
    assert not sound[-800:].any()


def test_switching_the_last_dac_off_and_on_is_silent(rom):
    gb = GameBoy(rom)
    for setting in (0xF0, 0x00, 0xF0):
        write(gb, {Reg.NR12: setting})
        assert not record(gb, 2).any()


def test_four_channels_at_full_volume_do_not_clip(rom):
    first = {reg - 5: value for reg, value in pulse(1000).items()}
    assert 13000 < np.abs(play(rom, {**first, **pulse(1000), **wave(1524), **noise(0x54)})).max() < 32767


def test_a_state_from_another_sample_rate_loads(rom):
    saved, loaded = GameBoy(rom, sample_rate=96000), GameBoy(rom, sample_rate=8000)
    write(saved, pulse(1750))
    saved.run_dots(100000)
    loaded.restore(saved.dump())
    assert spectrum(record(loaded, 70)[-8000:]).argmax() == 440


@pytest.mark.parametrize(("nr10", "period"), [(0x23, 0x400), (0x3A, 0x700)])
def test_a_sweep_goes_on_from_a_state_that_has_no_adder(rom, nr10, period):
    saved, loaded = GameBoy(rom), GameBoy(rom)
    write(saved, {Reg.NR10: nr10, Reg.NR12: 0xF0, Reg.NR13: 0, Reg.NR14: 0x80 | period >> 8})
    saved.tick(2)
    sections = decode_sections(saved.dump())
    now = sections["apu"][1]
    old = {name: value for name, value in now.items() if ".sweep." not in name or name.endswith(("shadow", "down"))}
    sections["apu"] = 1, old | {"apu.sweep.check_at": 0}
    loaded.restore(b"".join(encode_section(name, *section) for name, section in sections.items()))
    sound = record(saved, 10)
    assert saved.get_fields()["apu.sweep.shadow"] != now["apu.sweep.shadow"]
    assert np.array_equal(record(loaded, 10), sound)


@pytest.mark.parametrize("fields", [{"apu.next_step": [1 << 40] * 4}, {"apu.powered": 0}, {"apu.lfsr": 0x8000}])
def test_an_impossible_state_is_refused(rom, fields):
    with pytest.raises(StateError, match="apu"):
        GameBoy(rom).set_fields(fields)


def random_write(rng):
    """Mostly fast periods and a powered APU, where the short cuts are."""
    reg = rng.choice([*range(Reg.NR10, Reg.NR52 + 1), Reg.DIV, Reg.NR34, Reg.NR43, Reg.NR44, WAVE_RAM[3]])
    masks = {0xF0: (Reg.NR13, Reg.NR23, Reg.NR33), 0x87: (Reg.NR14, Reg.NR24, Reg.NR34), 0x80: (Reg.NR52,)}
    mask = sum(bits for bits, registers in masks.items() if reg in registers)
    value = rng.randrange(256)
    return {reg: (value & 0x3F if reg == Reg.NR43 else value | mask) if rng.random() < 0.8 else value}


def restless_write(rng):
    """Triggers, and the writes that can disturb one."""
    reg = rng.choice([Reg.DIV, Reg.NR12, Reg.NR13, Reg.NR42, Reg.NR43, *2 * [Reg.NR10, Reg.NR14, Reg.NR44]])
    value = rng.randrange(256)
    return {Reg.NR51: 0xFF, reg: {Reg.NR14: value | 0x80, Reg.NR43: value & 0x1B, Reg.NR44: 0x80}.get(reg, value)}


@pytest.mark.parametrize("seed", range(12))
def test_short_cuts_muting_and_reloading_change_nothing(rom, seed):
    check_short_cuts(rom, seed, random_write, [4, 40, 4000, FRAME_DOTS // 3])


@pytest.mark.parametrize("seed", range(8))
def test_nor_do_they_between_writes_a_few_cycles_apart(busy_rom, seed):
    check_short_cuts(busy_rom, seed, restless_write, [0, 2, 2, 4, 6, 8, 20, 9000])


def check_short_cuts(rom, seed, next_write, waits):
    rng = random.Random(seed)
    options = {"model": rng.choice(["dmg", "cgb"]), "sample_rate": rng.choice([8000, 44100, 48000, 96000])}
    machines = fast, plain, reloaded, muted = [GameBoy(rom, **options) for _ in range(4)]
    plain.fast_paths &= ~FAST_APU
    for gb in machines:
        gb.tick(3, render=False)
    heard = 0
    for _ in range(300):
        registers, dots = next_write(rng), rng.choice(waits)
        for gb in machines:
            write(gb, registers)
            gb.run_dots(dots, render=False, sound=gb is not muted)
        state = reloaded.dump()
        reloaded.tick(render=False)
        reloaded.restore(state)
        assert np.array_equal(fast.sound.ndarray, plain.sound.ndarray)
        assert np.array_equal(fast.sound.ndarray, reloaded.sound.ndarray)
        heard += fast.sound.ndarray.any()
    assert len({gb.dump(output=False) for gb in machines}) == 1
    assert heard

"""The payload of release 0.1.0, which is a row of values with no names, turned into today's sections."""

import struct

from gbcore.core._core import encode_section
from gbcore.errors import StateError

# Each section's fields in their order, as `name:format` in the terms of `struct`; a byte if there is no format.
# A leading dot stands for the section's name. This describes stored files, so it never changes.
_DEVICES = {
    "machine": """now:q frame_start:q frames:q fast_dots:q speed_since:q cgb_mode double_speed switch_armed booting key0
        wram_bank infrared spare:4s""",
    "cpu": ".a .f .b .c .d .e .hl:H .sp:H .pc:H .ime .enabling .halt_bug .padded .mode .requested .enabled .wake_at:q",
    "timer": ".origin:q .reload_at:q .reloading .frozen .tima .tma .tac",
    "serial": ".data .control .edges_left",
    "joypad": ".held .select .release_in:8I",
    "cartridge": ".rom_bank:H .ram_bank .ram_enabled .mode .motor",
    "clock": ".fraction:I .running:5s .latched:5s",
    "oam_dma": ".start:q .queued_at:q .page .active .copied .register .queued .stale_y .stale_x",
    "vram_dma": ".source:H .target:H .remaining .per_hblank .due .holding .missed",
    "ppu": """.line_start:q .hblank:H .line .first_line .hidden .dark .window_reached .window_row .window_carried
        .coincidence .lcdc .stat .scy .scx .lyc .wy .wx .bgp .obp0 .obp1 .bcps .ocps .vram_bank .opri .colors:128s
        pipeline.background:Q pipeline.objects:Q pipeline.owners:Q pipeline.dot:H pipeline.address:H pipeline.x:h
        pipeline.queued pipeline.step pipeline.phase pipeline.tile pipeline.attributes pipeline.row pipeline.low
        pipeline.high pipeline.last_plane pipeline.in_window pipeline.window_fresh pipeline.window_column
        pipeline.extra_pixel pipeline.no_gap pipeline.object_tile pipeline.object_attributes pipeline.object_low
        pipeline.scanned pipeline.count pipeline.next pipeline.slots:10s pipeline.xs:10s pipeline.ys:10s""",
    "apu": """.powered .phase .sequencer_step .lagging .registers:22s .wave_ram:16s .active:4s .length:4H .next_step:4Q
        .last_step:4Q .triggered:4Q .position:4s .latch:4s .envelope.volume:4s .envelope.countdown:4s .envelope.due:4s
        .envelope.finished:4s .sweep.check_at:q .sweep.shadow:H .sweep.countdown .sweep.enabled .sweep.subtracted
        .lfsr:H .noise_counter:H""",
}
_MEMORY = "hram:127s oam:160s vram:8192s wram:8192s", "hram:127s oam:160s vram:16384s wram:32768s"  # DMG, CGB
_MIXER = """.rate:I .count:I .filled:I .recording .live_planes .synced:q .origin:Q .levels:8h .planes:2556I
    .samples:9664h"""
_SCREEN = ".indices:23040s .scroll:576s", ".indices:23040s .scroll:576s .colors:46080s"
_CGB, _OUTPUT = 1, 2  # the flags of the first byte


def _formats(section: str, fields: str) -> dict[str, str]:
    pairs = (field.partition(":") for field in fields.split())
    return {section * name.startswith(".") + name: "<" + (code or "B") for name, _, code in pairs}


def migrate(payload: bytes) -> bytes:
    """The same state as a payload of today's, with every section at its version 1."""
    flags = int.from_bytes(payload[:1])
    before = {**_DEVICES, "memory": _MEMORY[flags & _CGB]}
    after = {"mixer": _MIXER, "screen": _SCREEN[flags & _CGB]} if flags & _OUTPUT else {}
    codes = [code for section in (before | after).items() for code in _formats(*section).values()]
    ram_size = len(payload) - 1 - sum(map(struct.calcsize, codes))
    if flags > _CGB | _OUTPUT or ram_size < 0:
        raise StateError("the state is damaged; load another")
    sections, offset = [], 1
    for section, fields in (before | {"cartridge_ram": f"cartridge.ram:{ram_size}s"} | after).items():
        values: dict[str, object] = {"model": flags & _CGB} if section == "machine" else {}
        for name, code in _formats(section, fields).items():
            items = struct.unpack_from(code, payload, offset)
            values[name] = items if len(items) > 1 else items[0]
            offset += struct.calcsize(code)
        sections.append(encode_section(section, 1, values))
    return b"".join(sections)

# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False, initializedcheck=False
# cython: binding=False, auto_pickle=False, embedsignature=False
"""The emulator core: one extension, built from one included part per device."""

cimport cython
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcmp, memcpy, memmove, memset

from gbcore.errors import Error, InvalidValueError, StateError, UnknownNameError
from gbcore.hardware import Model

include "hardware.pxi"  # which setup.py writes from gbcore/hardware.py
include "types.pyx"
include "state/walk.pyx"
include "scheduler.pyx"

include "cartridge/cartridge.pyx"
include "cartridge/no_mapper.pyx"
include "cartridge/mbc1.pyx"
include "cartridge/mbc2.pyx"
include "cartridge/mbc3_clock.pyx"
include "cartridge/mbc3.pyx"
include "cartridge/mbc5.pyx"
Mapper = mapper_enum()

include "devices/timer.pyx"
include "devices/serial.pyx"
include "devices/joypad.pyx"
include "bus/oam_dma.pyx"
include "bus/vram_dma.pyx"
include "ppu/state.pyx"
include "ppu/screen.pyx"
include "ppu/ppu.pyx"
include "ppu/status.pyx"
include "ppu/registers.pyx"
include "ppu/objects.pyx"
include "ppu/corruption.pyx"
include "ppu/pixels.pyx"
include "ppu/line.pyx"
include "ppu/pipeline.pyx"
include "apu/state.pyx"
include "apu/mixer.pyx"
include "apu/tone.pyx"
include "apu/noise.pyx"
include "apu/envelope.pyx"
include "apu/sweep.pyx"
include "apu/sequencer.pyx"
include "apu/channels.pyx"
include "apu/apu.pyx"
include "apu/saving.pyx"
include "apu/writes.pyx"
include "bus/io.pyx"
include "bus/bus.pyx"

include "cpu/state.pyx"
include "cpu/access.pyx"
include "cpu/alu.pyx"
include "cpu/control.pyx"
include "cpu/opcodes.pyx"
include "cpu/idle.pyx"
include "cpu/idle_patterns.pyx"

include "state/state.pyx"
include "boot.pyx"
include "run.pyx"
include "state/saving.pyx"
include "state/payload.pyx"
include "trace/steps.pyx"
include "trace/trace.pyx"

include "bindings/machine.pyx"
include "bindings/memory.pyx"
include "bindings/fields.pyx"
include "bindings/registers.pyx"
include "bindings/tracer.pyx"
include "bindings/batch.pyx"
include "bindings/pictures.pyx"
include "bindings/pyboy/memory.pyx"
include "bindings/pyboy/frame_loop.pyx"
include "bindings/pyboy/pyboy.pyx"
include "bindings/pyboy/batch.pyx"
include "bindings/bare_cpu.pyx"
include "docs.pxi"  # which setup.py writes from _core.pyi
include "bindings/docs.pyx"

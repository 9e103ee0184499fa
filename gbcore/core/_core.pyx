# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False, initializedcheck=False
# cython: binding=False, auto_pickle=False, embedsignature=True
"""The emulator core: one extension, built from one included part per device."""

cimport cython
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcmp, memcpy, memmove, memset

from gbcore.errors import Error, InvalidValueError, StateError, UnknownNameError

include "types.pyx"
include "apu_state.pyx"
include "state.pyx"
include "walk.pyx"
include "scheduler.pyx"

include "cartridge.pyx"
include "clock.pyx"
include "timer.pyx"
include "serial.pyx"
include "joypad.pyx"
include "oam_dma.pyx"
include "vram_dma.pyx"
include "screen.pyx"
include "ppu.pyx"
include "ppu_status.pyx"
include "ppu_registers.pyx"
include "ppu_objects.pyx"
include "ppu_pixels.pyx"
include "ppu_line.pyx"
include "ppu_pipeline.pyx"
include "apu_mixer.pyx"
include "apu_tone.pyx"
include "apu_noise.pyx"
include "apu_sequencer.pyx"
include "apu.pyx"
include "apu_saving.pyx"
include "io.pyx"
include "bus.pyx"

include "cpu_access.pyx"
include "cpu_alu.pyx"
include "cpu_control.pyx"
include "cpu_opcodes.pyx"
include "idle.pyx"
include "idle_patterns.pyx"
include "boot.pyx"
include "run.pyx"
include "saving.pyx"
include "trace_steps.pyx"
include "trace.pyx"

include "machine.pyx"
include "memory.pyx"
include "fields.pyx"
include "registers.pyx"
include "tracer.pyx"
include "batch.pyx"
include "compat.pyx"
include "bare_cpu.pyx"

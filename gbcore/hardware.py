"""The Game Boy's models, clock, memory map and registers (Pan Docs, "Memory Map" and "Hardware Registers").

The core is compiled with the same facts: setup.py turns `Model.DMG` into the C constant `MODEL_DMG`, `Register.LCDC`
into `REG_LCDC`, and `VRAM` into `VRAM_START` and `VRAM_END`. So this module imports nothing of gbcore's.
"""

from enum import IntEnum, StrEnum


class Model(StrEnum):
    """A kind of console. States hold a model as its position here, so a new one goes last."""

    DMG = "dmg"
    CGB = "cgb"
    SGB = "sgb"

    __repr__ = str.__repr__


CLOCK_RATE = 4_194_304
"""Dots in a second, in both CPU speeds."""

ROM = range(0x0000, 0x8000)
ROM0 = range(0x0000, 0x4000)
ROMX = range(0x4000, 0x8000)
VRAM = range(0x8000, 0xA000)
SRAM = range(0xA000, 0xC000)
WRAM = range(0xC000, 0xE000)
WRAM0 = range(0xC000, 0xD000)
WRAMX = range(0xD000, 0xE000)
ECHO = range(0xE000, 0xFE00)
ECHOX = range(0xF000, 0xFE00)  # the part of it that echoes WRAMX
OAM = range(0xFE00, 0xFEA0)
UNUSABLE = range(0xFEA0, 0xFF00)
IO = range(0xFF00, 0xFF80)
WAVE_RAM = range(0xFF30, 0xFF40)
HRAM = range(0xFF80, 0xFFFF)

AREAS = (ROM0, ROMX, VRAM, SRAM, WRAM0, WRAMX, ECHO, OAM, UNUSABLE, IO, HRAM, range(HRAM.stop, 0x10000))
"""The whole address space, in order. The last is IE."""
BANKED = (ROMX, VRAM, SRAM, WRAMX)
"""The areas in which a program can switch banks."""


class Register(IntEnum):
    """The address of each hardware register."""

    P1 = 0xFF00
    SB = 0xFF01
    SC = 0xFF02
    DIV = 0xFF04
    TIMA = 0xFF05
    TMA = 0xFF06
    TAC = 0xFF07
    IF = 0xFF0F
    NR10 = 0xFF10
    NR11 = 0xFF11
    NR12 = 0xFF12
    NR13 = 0xFF13
    NR14 = 0xFF14
    NR21 = 0xFF16
    NR22 = 0xFF17
    NR23 = 0xFF18
    NR24 = 0xFF19
    NR30 = 0xFF1A
    NR31 = 0xFF1B
    NR32 = 0xFF1C
    NR33 = 0xFF1D
    NR34 = 0xFF1E
    NR41 = 0xFF20
    NR42 = 0xFF21
    NR43 = 0xFF22
    NR44 = 0xFF23
    NR50 = 0xFF24
    NR51 = 0xFF25
    NR52 = 0xFF26
    LCDC = 0xFF40
    STAT = 0xFF41
    SCY = 0xFF42
    SCX = 0xFF43
    LY = 0xFF44
    LYC = 0xFF45
    DMA = 0xFF46
    BGP = 0xFF47
    OBP0 = 0xFF48
    OBP1 = 0xFF49
    WY = 0xFF4A
    WX = 0xFF4B
    KEY0 = 0xFF4C
    KEY1 = 0xFF4D
    VBK = 0xFF4F
    BANK = 0xFF50
    HDMA1 = 0xFF51
    HDMA2 = 0xFF52
    HDMA3 = 0xFF53
    HDMA4 = 0xFF54
    HDMA5 = 0xFF55
    RP = 0xFF56
    BCPS = 0xFF68
    BCPD = 0xFF69
    OCPS = 0xFF6A
    OCPD = 0xFF6B
    OPRI = 0xFF6C
    SVBK = 0xFF70
    SPARE1 = 0xFF72
    SPARE2 = 0xFF73
    SPARE3 = 0xFF74
    SPARE4 = 0xFF75
    PCM12 = 0xFF76
    PCM34 = 0xFF77
    IE = 0xFFFF

"""Seeded random programs that write to the hardware at random times, and wait in all the ways that games do."""

import itertools
import random

from gbcore.core import _core

LCDC, STAT, SCY, SCX, LY, LYC, DMA, WY, WX = 0x40, 0x41, 0x42, 0x43, 0x44, 0x45, 0x46, 0x4A, 0x4B
FLAG = 0x80  # in HRAM; every interrupt handler changes it
SUBROUTINE = 0x80
WITH_JP = 0x2F00  # a routine whose loops jump to absolute addresses
PAGE_EDGE = 0x2FF8  # a routine that runs from one page into the next
BANKED = 0x7F00  # a routine that switches its own bank, and goes on differently in each
PLACES = [(0x8000, 0x1800), (0x9800, 0x800), (0xFE00, 0x100), (0xC000, 0x100), (0xD010, 0x80), (0xA000, 16)]
RAM_CODE = [0xC200, 0xCFFB, 0xE300, 0xFFA0]
STACKS = [0xD000, 0xD000, 0xD008, 0xE001, 0xF100, 0xFFFE]


def write(register, value):
    return [0x3E, value, 0xE0, register]


def store(address, value):
    return [0x3E, value, 0xEA, *address.to_bytes(2, "little")]


def loop(body, jump=0x20):
    return [*body, jump, 254 - len(body)]


class Pieces:
    """Each public method gives one piece of machine code."""

    def __init__(self, chance):
        self._chance = chance
        self._pick = chance.choice

    def _byte(self):
        return self._chance.randrange(256)

    def lcdc(self):
        return write(LCDC, self._byte() | 0x80)

    def lcd_off(self):
        meanwhile = self._pick([self.delay] * 8 + [self.poll_ly, self.copy_or_fill])
        return write(LCDC, self._byte() & 0x7F) + meanwhile() + self.lcdc() if self._byte() < 30 else []

    def lcdc_toggles(self):
        """Switch the window or the tile set to and fro, so that some write lands within a fetch."""
        value, bit = self._byte() | 0x80, self._pick([0x10, 0x20])
        return [byte for turn in range(8) for byte in write(LCDC, value ^ bit * (turn & 1))]

    def drawing(self):
        return write(self._pick([SCY, SCX, 0x47, 0x48, 0x49]), self._byte())

    def raster(self):
        """Scroll and shades change many times a line, for some lines."""
        registers = [self._pick([SCY, SCX, 0x47, 0x48, 0x49]) for _ in range(3)]
        steps = [[0xC6, self._byte(), 0xE0, register, *[0] * (self._byte() % 6)] for register in registers]
        close = [0x21, registers[0], 0xFF, *[0x77, 0x70] * 30]
        turns = [0x1E, 1 + self._byte() % 60, *loop([*itertools.chain(*steps), 0x1D])]
        return self._pick([close, turns, turns])

    def window(self):
        return write(
            *self._pick([(WY, self._byte() // 2), (WX, self._pick([0, 7, 166, self._byte(), self._byte() % 9]))])
        )

    def status(self):
        return write(*self._pick([(STAT, self._byte()), (LYC, self._pick([0, 144, 153, self._byte() % 154]))]))

    def sound(self):
        return write(*self._pick([(0x26, 0x80), *[(self._chance.randrange(0x10, 0x40), self._byte())] * 5]))

    def devices(self):
        return write(self._pick([0x00, 0x01, 0x02, 0x04, 0x05, 0x06, 0x07, 0x0F]), self._byte())

    def interrupts(self):
        return [*write(0xFF, self._byte() | 1), self._pick([0xF3, 0xFB, 0xFB])]

    def color(self):
        return write(self._pick([0x4F, 0x68, 0x69, 0x69, 0x6A, 0x6B, 0x6B, 0x6C, 0x70]), self._byte())

    def streams(self):
        """Colours or tiles are written without a pause, through every mode of some lines."""
        target = self._pick([0xFF69, 0xFF6B, 0x8000 + self._byte(), 0x9800])
        start = [*write(0x68, 0x80), *write(0x6A, 0x80), 0x21, *target.to_bytes(2, "little"), 0x1E, self._byte()]
        return [*start, *loop([0x73, *[0] * (self._byte() % 3), 0x1D])] if self._byte() < 100 else []

    def vram_dma(self):
        target = write(0x53, self._pick([0, self._byte()])) + write(0x54, self._pick([0, self._byte()]))
        return write(0x51, self._byte()) + target + write(0x55, self._byte() & 0x87)

    def oam_dma(self):
        return [0xF3, 0x3E, self._pick([0x40, 0x41, 0x42, 0x80, 0xC0]), 0xCD, 0x90, 0xFF]

    def during_oam_dma(self):
        """The CPU goes on in ROM, which is on another bus than VRAM and a CGB's work RAM."""
        page = self._pick([0x80, 0x98, 0xC0, 0xD0])
        start = [0x3E, page, 0xE0, DMA]
        if page >= 0xC0:
            start = [0xF0, 0x4D, 0x3C, 0x28, len(start), *start]
        inside = self._pick([self.memory, self.observe, self.vram_dma, self.color, self.halt, self.stop, self.mapper])
        return [0xF3, *start, *self.delay(), *inside(), 0x3E, 40, *loop([0x3D])]

    def _switch(self):
        return write(0x00, 0x30) + write(0x4D, 1) + [0xF0, 0x4D, 0x3C, 0x28, 2, 0x10, 0]

    def speed_switch(self):
        """Two leave the CPU on odd dots. A pending interrupt cuts the pause short, or out."""
        hurry = self._pick([[], write(0x0F, 1), write(0xFF, 7) + write(0x07, 5)])
        return hurry + self._switch() * self._pick([1, 2]) if self._byte() < (60 if hurry else 12) else []

    def stop(self):
        return [*write(0x00, self._pick([0x00, 0x10, 0x20])), 0x10, 0x00] if self._byte() < 20 else []

    def hand_over(self):
        return write(0x4C, self._pick([0x04, 0x80, 0x88])) + write(0x50, 1) if self._byte() < 20 else []

    def mapper(self):
        address = self._pick([0x0000, 0x2000, 0x2100, 0x3000, 0x4000, 0x6000])
        return store(address, self._pick([0x0A, self._byte() % 13, self._byte()]))

    def code_in_ram(self):
        address = self._pick(RAM_CODE)
        body = [*self._pick([self.delay, self.countdown, self.poll_ly, self.observe])(), 0xC9]
        stores = [byte for offset, value in enumerate(body) for byte in store(address + offset, value)]
        return [*write(0x70, 1), *stores, 0xCD, *address.to_bytes(2, "little")] if self._byte() < 100 else []

    def stack(self):
        """Push and pop in OAM, in VRAM or over the PPU's registers, and then move the stack somewhere sound."""
        odd = self._pick([0xFE00 + self._byte(), 0x8000 + self._byte(), 0xFF44, 0xFF46, *range(0xFF49, 0xFF4D)])
        return [0xF3, 0x31, *odd.to_bytes(2, "little"), 0xD5, 0xD1, 0x31, *self._pick(STACKS).to_bytes(2, "little")]

    def memory(self):
        start, size = self._pick(PLACES)
        return store(start + self._chance.randrange(size), self._byte())

    def observe(self):
        """Fold a register or banked memory into D, so that a wrong read shows in the state."""
        register = self._pick([self._byte() % 0x78, STAT, STAT, LY, 0x0F])
        address = self._pick([0xFF00 + register] * 8 + [0x4000, 0x8000, 0x8000, 0xA000, 0xD010, 0xFE00, 0xFE00])
        return [0xFA, *address.to_bytes(2, "little"), 0x82, 0x07, 0x57]

    def touch_oam(self):
        return [0x21, self._byte(), 0xFE, self._pick([0x23, 0x2A, 0x22, 0x2B])]

    def delay(self):
        return self._pick([[0] * (self._byte() % 12), [0x3E, self._byte(), *loop([0x3D])]])

    def countdown(self):
        padding = self._pick([[], [0x00], [0x18, 0x00]])
        pair = [
            0x01,
            self._byte(),
            self._byte() % 8,
            *loop([0x0B, *self._pick([[0x78, 0xB1], [0x79, 0xB0]]), *padding]),
        ]
        return self._pick([pair, [0x1E, self._byte(), *loop([*padding, 0x1D, *padding])]]) if self._byte() < 60 else []

    def copy_or_fill(self):
        """With any order of its parts, so that some of these are not what they look like."""
        hl, de = [self._pick([0xC000, 0xC002, 0xCF80, 0xD100, 0xE010, 0xA000, 0x8000, 0x8FF0, 0x9800]) for _ in "hd"]
        moves = self._pick(
            [
                [[0x2A], [0x12], [0x13]],
                [[0x1A], [0x22], [0x13]],
                [[0x1A], [0x77], [0x13], [0x23]],
                [[0x22]],
                [self._pick([[0x3E, self._byte()], [0x7A], [0x7B], [0x79], [0x7D]]), [0x22]],
                [[0x7B], [0x12], [0x13]],
            ]
        )
        moves.append(self._pick([[0x0D], [0x0B, 0x78, 0xB1]]))
        if self._byte() < 60:
            self._chance.shuffle(moves)
        start = [0x21, *hl.to_bytes(2, "little"), 0x11, *de.to_bytes(2, "little"), 0x01, self._byte() | 1, 0]
        wait = self._pick([[], [], loop([0xF0, LY, 0xFE, self._pick([143, 144, 151])])])
        return [0xF3, 0x31, 0xFE, 0xFF, *wait, *start, *loop([*itertools.chain(*moves)])]

    def halt(self):
        return [*self.lcdc(), *write(0x0F, 0), 0x76, 0x00] if self._byte() < 60 else []

    def poll_ly(self):
        line = self._pick([0, 144, 152, self._byte() % 152])
        read = self._pick([[0xF0, LY], [0xFA, LY, 0xFF], [0x7E]])
        tests = [
            loop([*read, 0xFE, line]),
            loop([*read, 0xB8], self._pick([0x20, 0x38])),
            loop([*read, 0xE6, 7]),
            loop([*read, 0xB7], self._pick([0x20, 0x28])),
            loop([*read, 0x00, 0xD6, line]),
            [0x78, *loop([0xBE], self._pick([0x20, 0x30]))],
            loop([*read, 0xC6, 255 - line], self._pick([0x20, 0x30, 0x38])),
            loop([*read, self._pick([0xA0, 0xB0])], 0x28) if line else [],
            loop([*read, 0xEE, line]),
        ]
        return [0x21, LY, 0xFF, 0x06, line, *self._pick(tests)] if self._byte() < 60 else []

    def poll_stat(self):
        read = self._pick([[0xF0, STAT], [0xF2], [0x7E, 0x00]])
        often = [
            loop([*read, 0xE6, self._pick([1, 2, 3])], self._pick([0x20, 0x20, 0x28])),
            loop([*read, 0xCB, self._pick([0x47, 0x4F])], self._pick([0x20, 0x28])),
            loop([0xCB, 0x4E], self._pick([0x20, 0x28])),
            loop([*read, 0xE6, 3, 0xFE, self._pick([0, 2, 3])], self._pick([0x20, 0x28, 0x38])),
            loop([*read, 0xE6, 3, 0xA8]),
        ]
        seldom = [loop([*read, 0xE6, 3, 0x3D]), [*write(LYC, self._byte() % 153), *loop([*read, 0xE6, 4], 0x28)]]
        return [0x21, STAT, 0xFF, 0x01, STAT, 3, *self._pick(often if self._byte() > 30 else seldom)]

    def poll_next_line(self):
        test = self._pick([[0xBE], [0x7E, 0x90], [0xF0, LY, 0xA8]])
        return [0x21, LY, 0xFF, 0x7E, 0x47, *loop(test, 0x28)]

    def loops_with_jp(self):
        return [0xCD, *WITH_JP.to_bytes(2, "little")]

    def code_across_pages(self):
        return [0xCD, *(PAGE_EDGE + self._byte() % 8).to_bytes(2, "little")]

    def code_that_changes_bank(self):
        return [0x3E, self._byte() % 4, 0xCD, *BANKED.to_bytes(2, "little")]

    def poll_flag(self):
        extra = self._pick([[], [0xCD, SUBROUTINE, 0], write(0x00, 0x10) + write(0x00, 0x20), [0xF0, LY]])
        return [*write(FLAG, 0), 0xFB, *loop([*extra, 0xF0, FLAG, 0xA7], 0x28)] if self._byte() < 40 else []


def random_machine(seed, cgb, core=_core):
    chance = random.Random(seed)
    pieces = Pieces(chance)
    kinds = [getattr(pieces, name) for name in vars(Pieces) if not name.startswith("_")]
    # Some programs leave much alone, so that lines stay plain and are reused.
    weights = [chance.choice([0, 0, 1, 6]) for _ in kinds]
    weights[kinds.index(pieces.delay)] += 3
    weights[kinds.index(pieces.poll_ly)] += 1

    rom = bytearray(chance.randbytes(0x8000))
    rom[0x4000:0x4200] = bytes(chance.randrange(180) for _ in range(0x200))  # objects that are on screen
    for vector in range(0x40, 0x68, 8):
        rom[vector : vector + 3] = [0xC3, 0x70, 0]
    handler = [0xF5, *pieces.drawing(), *write(FLAG, 1), 0xF1, chance.choice([0xD9, 0xD9, 0xC9])]
    rom[0x70 : 0x70 + len(handler)] = handler
    rom[SUBROUTINE : SUBROUTINE + 3] = [0xC5, 0xC1, 0xC9]
    waits = [0xF0, STAT, 0xE6, 2, 0xC2, 0x00, WITH_JP >> 8, 0x1E, 200, 0x1D, 0xC2, 0x09, WITH_JP >> 8, 0xC9]
    rom[WITH_JP : WITH_JP + len(waits)] = waits
    rom[PAGE_EDGE : PAGE_EDGE + 16] = [*chance.choices([0x14, 0x16, 0x11, 0xC6], k=13), 0x14, 0x14, 0xC9]
    rom[0x100:0x103] = [0xC3, 0x50, 0x01]
    rom[0x143] = chance.choice([0, 0, 0x80, 0x80, 0x80, 0x80, 0x88])
    code = [byte for kind in chance.choices(kinds, weights, k=chance.choice([20, 250])) for byte in kind()]
    code = [0x31, 0x00, 0xD0, *write(0xFF, 1), *code, 0xC3, 0x50, 0x01]
    rom[0x150 : 0x150 + len(code)] = code

    # Every bank that a mapper can put at $0000 holds the program. So does the boot ROM, which it may unmap.
    image = rom + rom[:0x4000] + chance.randbytes(0x4000)
    for bank, opcode in enumerate([0x14, 0x15, 0x1C, 0x1D]):
        start = 0x4000 * (bank - 1) + BANKED
        image[start : start + 5] = [0xEA, 0x00, 0x21, opcode, 0xC9]
    image = bytes(image)
    mapper = chance.choice(list(core.Mapper))
    boot_rom = b"\xc3\x50\x01" + image[3 : 0x900 if cgb else 0x100] if chance.random() < 0.2 else None
    ram_size = 0x200 if mapper == core.Mapper.MBC2 else chance.choice([0x800, 0x2000, 0x8000])
    machine = core.Machine(
        image, mapper, ram_size, model="cgb" if cgb else "dmg", clock=mapper == core.Mapper.MBC3, boot_rom=boot_rom
    )
    machine.set_fields({"vram": chance.randbytes(0x4000 if cgb else 0x2000), "ppu.colors": chance.randbytes(128)})
    machine.memory[0xFE00:0xFEA0] = rom[0x4000:0x40A0]
    machine.memory[0xFF90:0xFF98] = [0xE0, DMA, 0x3E, 40, *loop([0x3D]), 0xC9]
    for register, value in [(LCDC, chance.randrange(0x80, 0x100)), (WY, chance.randrange(160)), (0x24, 0x77)]:
        machine.memory[0xFF00 + register] = value
    machine.memory[0xFF00 + WX] = chance.choice([0, 7, 166, chance.randrange(170)])
    return machine

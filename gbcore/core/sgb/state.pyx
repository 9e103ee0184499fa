# The Super Game Boy's state (Pan Docs, "SGB Functions"). The SNES is not run: its commands are done here.

cdef enum:
    SGB_COLUMNS = 20
    SGB_ROWS = 18
    SGB_PACKET = 16
    SGB_TRANSFER = 0x1000
    SGB_FILES = 45
    SGB_FILE = 90  # bytes: two bits a cell

cdef enum:
    MASK_NONE
    MASK_FROZEN
    MASK_BLACK
    MASK_BACKDROP

cdef struct Sgb:
    u16 colors[16]  # four palettes, whose colour 0 is the first's
    u8 attributes[SGB_ROWS * SGB_COLUMNS]  # each cell's palette
    u8 command[7 * SGB_PACKET]
    u8 unlocked  # the header asks for its functions
    u8 packets  # of the command, that have come whole
    u8 bits  # of the packet under way, plus one; 0 if there is none
    u8 player_mask
    u8 mask
    u8 transfer, transfer_argument  # the command that waits for a picture to read its data from
    u8 transfer_in  # frames, or 0
    u8 has_border

# What has been sent through the picture, as it came. Any bytes will do.
cdef struct SgbMemory:
    u8 tiles[2 * SGB_TRANSFER]
    u8 border[0x880]  # the map, and from $800 its four palettes
    u8 palettes[SGB_TRANSFER]
    u8 files[SGB_FILES * SGB_FILE]


cdef void sgb_power_on(Core* gb) noexcept nogil:
    """It starts in its own warm colours."""
    cdef const u8* header = cartridge_header(gb)
    cdef int palette
    gb.s.sgb.unlocked = header[0x146] == 3 and header[HEADER_OLD_LICENSEE] == 0x33
    for palette in range(4):
        store64(&gb.s.sgb.colors[4 * palette], <u64>0x2866_10B5_265B_67BF)
    sgb_color_picture(gb, MASK_NONE)


cdef void sgb_skip_boot(Core* gb) noexcept nogil:
    """What its boot ROM leaves differently from a DMG's, which includes making no sound (Mooneye's boot_regs-sgb)."""
    cdef Cpu* cpu = &gb.s.cpu
    cpu.f, cpu.c, cpu.e, cpu.hl = 0, 0x14, 0, 0xC060
    gb.s.joypad.select = 0x30
    gb.s.apu.channels[PULSE_1].active = False


cdef void sgb_fields(Walk* w, State* s) noexcept nogil:
    cdef Sgb* sgb = &s.sgb
    walk_section(w, "sgb", 1)
    walk_array(w, "sgb.colors", sgb.colors, 2, 16, False)
    walk_bytes(w, "sgb.attributes", sgb.attributes, sizeof(sgb.attributes))
    walk_bytes(w, "sgb.command", sgb.command, sizeof(sgb.command))
    walk_u8(w, "sgb.unlocked", &sgb.unlocked, 1)
    walk_u8(w, "sgb.packets", &sgb.packets, 6)
    walk_u8(w, "sgb.bits", &sgb.bits, 8 * SGB_PACKET + 1)
    walk_u8(w, "sgb.player_mask", &sgb.player_mask, 3)
    walk_u8(w, "sgb.player", &s.joypad.player, 3)
    walk_bytes(w, "sgb.buttons", s.joypad.others, 3)
    walk_u8(w, "sgb.mask", &sgb.mask, MASK_BACKDROP)
    walk_u8(w, "sgb.transfer", &sgb.transfer, 0x1F)
    walk_u8(w, "sgb.transfer_argument", &sgb.transfer_argument, 0xFF)
    walk_u8(w, "sgb.transfer_in", &sgb.transfer_in, 0xFF)
    walk_u8(w, "sgb.has_border", &sgb.has_border, 1)


cdef void sgb_memory_fields(Walk* w, SgbMemory* memory) noexcept nogil:
    walk_section(w, "sgb_memory", 1)
    walk_bytes(w, "sgb.tiles", memory.tiles, sizeof(memory.tiles))
    walk_bytes(w, "sgb.border", memory.border, sizeof(memory.border))
    walk_bytes(w, "sgb.palettes", memory.palettes, sizeof(memory.palettes))
    walk_bytes(w, "sgb.files", memory.files, sizeof(memory.files))

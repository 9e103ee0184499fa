# What the debugger asks of the sound channels. See _core.pyi.

def read_channels(Machine machine not None):
    cdef Core* gb = machine.core()
    cdef Apu* a = &gb.s.apu
    apu_sync(gb)
    channels = [(<bint>a.channels[n].active, a.channels[n].envelope.volume, a.channels[n].length) for n in range(4)]
    return a.registers[:NR52], a.wave_ram[:16], channels


def muted_channels(Machine machine not None):
    return machine.core().muted


def mute_channels(Machine machine not None, bits):
    cdef u8 muted = checked(bits, 0, 15, "the channels")
    cdef Core* gb = machine.core()
    if muted != gb.muted:
        apu_sync(gb)
        gb.muted = muted
        apu_sound(gb)

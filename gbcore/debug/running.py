"""Runs a machine to a place or a condition, or through one routine. Nothing here starts the recording."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from gbcore.debug.host import Host
from gbcore.debug.places import Where, code_places, here, locate
from gbcore.errors import InvalidValueError, NotReachedError
from gbcore.files.symbols.places import Place
from gbcore.hardware import ROM, WRAMX, Register
from gbcore.observers import making_for

_RETURN_ADDRESS = 0x0104
"""Where a called routine returns to: the header's logo, which is never code."""
_EI = 0xFB
_BANK_REGISTER = 0x2100
"""Where every mapper takes the low bits of the ROM bank."""
_OTHER_WRITES = (
    {},
    *({register: value} for register in (0x3000, 0x4000) for value in range(4)),
    *({0x6000: 1, 0x4000: value} for value in range(4)),
)
"""Where some take its high bits, and the mode in which those reach $0000 too."""
_SAVED = ("AF", "BC", "DE", "HL", "SP", "PC", "IME", "halted")
_ARGUMENTS = ("a", "f", "b", "c", "d", "e", "h", "l", "af", "bc", "de", "hl", "sp", "ime")


@dataclass(frozen=True, slots=True)
class CallResult:
    """The registers as a routine returned, and its CPU clocks (four to a `nop`) up to the end of its `ret`."""

    a: int
    f: int
    b: int
    c: int
    d: int
    e: int
    h: int
    l: int  # noqa: E741
    af: int
    bc: int
    de: int
    hl: int
    zero: bool
    carry: bool
    cycles: int


def run_frames(gb: Host, frames: int, done: Callable[[], object], goal: str) -> None:
    """Run a frame at a time until `done`, or raise, saying where the CPU is instead. `goal` begins that sentence."""
    for _ in range(frames):
        finished = gb.tick()
        if done():
            return
        if not finished or gb.illegal_opcode is not None:
            cause = f"illegal opcode ${gb.illegal_opcode:02X} locked the CPU" if finished else "a break stopped the run"
            raise NotReachedError(f"{goal}: {cause} at {gb.symbols.describe(*here(gb))}.")
    state = "halted" if gb.register_file.halted else "running"
    raise NotReachedError(f"{goal} in {frames} frames; the CPU is {state} at {gb.symbols.describe(*here(gb))}.")


def run_to(
    gb: Host,
    places: Collection[Place],
    frames: int,
    goal: str,
    counts: Callable[[], object] = lambda: True,
    given_up: Callable[[], object] = lambda: False,
) -> None:
    """Run until the CPU next comes to one of some places while `counts()`, or until `given_up()` after a stop."""
    start, reached = gb.dots, False

    def arrive() -> None:
        nonlocal reached
        if gb.dots != start and counts():
            reached = True
            gb.request_stop()

    for place in places:
        gb.add_hook(*place, arrive)
    try:
        run_frames(gb, frames, lambda: reached or given_up(), goal)
    finally:
        for place in places:
            gb.remove_hook(*place, arrive)


def run_until(gb: Host, target: Where | Callable[..., object], frames: int = 600) -> None:
    """Run until the CPU next comes to a label or an address, or until a predicate holds.

    A predicate takes the machine or nothing, and is asked before the first frame and after each.
    """
    if not callable(target):
        places = code_places(gb, target)
        if not (gb.dots == 0 and here(gb) in places):
            name = target if isinstance(target, str) else gb.symbols.describe(*locate(gb, target))
            run_to(gb, places, frames, f"{name} was not reached")
        return
    try:
        inspect.signature(target).bind()
        arguments: tuple[Host, ...] = ()
    except TypeError:
        arguments = (gb,)
    if not target(*arguments):
        run_frames(gb, frames, lambda: target(*arguments), "The condition was not met")


def _mapper_writes(gb: Host, bank: int, address: int) -> dict[int, int] | None:
    """Writes that bring a bank of ROM to an address. They are found by trial, so that no mapper need be known here."""
    trial = gb.scratch_copy().memory
    for others in _OTHER_WRITES:
        for register, value in others.items():
            trial[register] = value
        for low in (bank & 0xFF, *range(0x100)):
            trial[_BANK_REGISTER] = low
            if trial.bank_at(address) == bank:
                return others | {_BANK_REGISTER: low}
        trial = gb.scratch_copy().memory
    return None


def _map_bank(gb: Host, bank: int, address: int) -> None:
    """Switch a bank in as the program would, if that can be done."""
    memory = gb.memory
    if memory.bank_at(address) != bank and address in WRAMX:
        memory[Register.SVBK] = bank
    if memory.bank_at(address) != bank and address in ROM:
        memory[_BANK_REGISTER] = bank & 0xFF
    if memory.bank_at(address) != bank and address in ROM:
        for register, value in (_mapper_writes(gb, bank, address) or {}).items():
            memory[register] = value


@contextmanager
def _undoing(gb: Host) -> Iterator[None]:
    """If the block raises, put the machine back, and its timeline if it has one."""
    debug, state = vars(gb).get("debug"), gb.dump()
    with debug.timeline.undoing() if debug else nullcontext():
        try:
            yield
        except BaseException:
            with making_for("tool"):  # the error tells of any lock-up
                gb.restore(state)
            raise


def call(gb: Host, routine: Where, /, frames: int = 60, **registers: int | str) -> CallResult:
    """Run one routine to its `ret`, with its bank mapped and, unless `ime=True`, no interrupts.

    A register may be given a label. Afterwards the registers and the bank are as before, so the program can go on;
    what the routine wrote stays. If it does not return, the whole machine is as before.
    """
    for name in registers:
        if name.lower() not in _ARGUMENTS:
            raise InvalidValueError(f"There is no register {name!r}; a call takes {', '.join(_ARGUMENTS)}.")
    bank, address = locate(gb, routine)
    values = {name.upper(): locate(gb, v)[1] if isinstance(v, str | tuple) else v for name, v in registers.items()}
    cpu, mapped = gb.register_file, gb.memory.bank_at(address)
    saved = {name: getattr(cpu, name) for name in _SAVED}
    enabling = gb.memory[(cpu.PC - 1) & 0xFFFF] == _EI and gb.get_fields()["cpu.enabling"]
    title = routine if isinstance(routine, str) else gb.symbols.describe(bank, address)
    with _undoing(gb):
        for name, value in {"IME": False, "halted": False, "PC": address, **values}.items():
            setattr(cpu, name, value)
        _map_bank(gb, bank, address)
        if gb.memory.bank_at(address) != bank and address in ROM:
            raise InvalidValueError(f"{title} is in bank {bank}, which this cartridge cannot map.")
        for byte in _RETURN_ADDRESS.to_bytes(2, "big"):
            cpu.SP = (cpu.SP - 1) & 0xFFFF
            gb.memory[cpu.SP] = byte
        start = gb.cycles
        run_to(gb, [locate(gb, _RETURN_ADDRESS)], frames, f"{title} did not return")
    returned = {name: getattr(cpu, name.upper()) for name in _ARGUMENTS[:12]}
    result = CallResult(**returned, zero=bool(cpu.F & 0x80), carry=bool(cpu.F & 0x10), cycles=gb.cycles - start)
    for name, value in saved.items():
        setattr(cpu, name, value)
    if enabling:
        gb.set_fields({"cpu.enabling": enabling})
    if bank != mapped:
        _map_bank(gb, mapped, address)
    return result

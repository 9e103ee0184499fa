import _thread
import copy
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gbcore import Error, GameBoy, PyBoy, tick_all
from gbcore.core._core import ThreadPool
from tests.pyboy.scripts import BUTTONS, FRAMES, probe


@pytest.fixture
def machines(tmp_path):
    """Machines of both models, each at another frame and with other buttons."""
    made = [GameBoy(probe(cartridge, tmp_path)) for cartridge in ("mbc1", "color", "clock") for _ in range(3)]
    for number, gb in enumerate(made):
        gb.tick(10 + number)
        gb.button(("a", "up", "start")[number % 3], number)
    return made


@pytest.mark.parametrize("arguments", [(), (0,), (3, False, False), (70, True, False)])
@pytest.mark.parametrize("threads", [None, 5])
def test_it_equals_a_tick_of_each(machines, arguments, threads):
    twins, pool = copy.deepcopy(machines), threads and ThreadPool(threads)
    for _ in range(4):
        results = pool.tick(machines, *arguments, *(1, True, True)[len(arguments) :]) if pool else None
        assert (results or tick_all(iter(machines), *arguments)) == [twin.tick(*arguments) for twin in twins]
    assert [gb.dump() for gb in machines] == [twin.dump() for twin in twins]


def test_more_machines_than_run_at_once(machines):
    many = [copy.deepcopy(machines[0]) for _ in range(70)]
    assert ThreadPool(2).tick(many, 40, False, False) == [True] * 70
    assert {gb.frame_count for gb in many} == {50}
    assert tick_all([]) == []


def test_machines_of_one_rom_share_its_bytes(machines):
    assert machines[0].rom.cartridge.data is machines[1].rom.cartridge.data


def test_hooks_and_callbacks_run_on_the_calling_thread(machines):
    seen = []
    machines[1].add_hook(*machines[1].symbol_lookup("Report"), lambda: seen.append(("hook", threading.get_ident())))
    machines[8].frame_callbacks.append(lambda: seen.append(("frame", threading.get_ident())))
    machines[4].frame_callbacks.append(machines[4].request_stop)
    assert tick_all(machines, 5) == [number != 4 for number in range(9)]
    assert sorted(seen) == [("frame", threading.get_ident())] * 5 + [("hook", threading.get_ident())] * 5
    assert machines[4].frame_count == 15


def test_the_others_finish_before_a_callback_raises(machines):
    machines[0].frame_callbacks.append(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tick_all(machines, 50)
    assert [gb.frame_count for gb in machines] == [11, *range(61, 69)]
    machines[0].frame_callbacks.clear()
    assert all(tick_all(machines))


def test_refusals_run_nothing(machines):
    for arguments in ([[*machines, machines[0]]], [[*machines, None]], [machines, -1]):
        with pytest.raises(Error):
            tick_all(*arguments)
    assert [gb.frame_count for gb in machines] == list(range(10, 19))
    machines[0].frame_callbacks.append(lambda: tick_all(machines[1:]))
    with pytest.raises(Error):
        tick_all(machines)


def test_it_can_be_interrupted(machines):
    threading.Timer(0.02, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        tick_all(machines, 10**9)
    assert all(tick_all(machines))


def test_from_several_threads(machines):
    twins = copy.deepcopy(machines)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda start: [tick_all(machines[start : start + 3]) for _ in range(200)], (0, 3, 6)))
    tick_all(twins, 200)
    assert [gb.dump(False) for gb in machines] == [twin.dump(False) for twin in twins]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_after_a_fork(machines):
    tick_all(machines)
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(sum(tick_all(machines, 5))))
    child.start()
    child.join(60)
    assert child.exitcode == 9


def test_pyboys(tmp_path):
    def made():
        pyboys = [PyBoy(probe("mbc1", tmp_path), window="null") for _ in range(4)]
        pyboys[0].tick(70)
        pyboys[1].gameshark.add("010700C2")
        pyboys[2].send_input(0, 5)
        for number, pyboy in enumerate(pyboys):
            pyboy.button("a", 72 + number)
        return pyboys

    pyboys, twins = made(), made()
    assert tick_all(pyboys, 90) == [twin.tick(90) for twin in twins] == [True, True, False, True]
    assert [(p.frame_count, p.gameboy.dump(False)) for p in pyboys] == [
        (p.frame_count, p.gameboy.dump(False)) for p in twins
    ]
    assert pyboys[3].memory[FRAMES] == 19


@pytest.fixture
def pyboys(tmp_path):
    made = [PyBoy(probe("mbc1", tmp_path), window="null") for _ in range(4)]
    tick_all(made, 80)
    return made


def test_hooks_of_pyboys_act_as_in_a_tick_of_each(pyboys):
    seen = [[] for _ in pyboys]

    def hook(number):
        pyboy = pyboys[number]
        seen[number].append((pyboy.frame_count, pyboy.memory[BUTTONS]))
        if pyboy.frame_count == 82:
            pyboy.button("a", 2)

    for number, pyboy in enumerate(pyboys):
        pyboy.hook_register(None, "Report", hook, number)
    assert tick_all(pyboys[1:], 9) == [pyboys[0].tick(9)] * 3
    assert seen == [seen[0]] * 4 and sum(held > 0 for _, held in seen[0]) == 2


def test_the_other_pyboys_finish_before_a_hook_raises(pyboys):
    pyboys[0].hook_register(None, "Report", lambda _: 1 / 0, None)
    pyboys[1].hook_register(None, "Report", id, None)
    pyboys[2].button("a", 3)
    with pytest.raises(ZeroDivisionError):
        tick_all(pyboys, 20)
    assert [pyboy.frame_count for pyboy in pyboys] == [80, 100, 100, 100]
    pyboys[0].hook_deregister(None, "Report")
    assert all(tick_all(pyboys))


def test_a_stop_cuts_short_one_pyboy_alone(pyboys):
    pyboys[0].gameboy.frame_callbacks.append(pyboys[0].gameboy.request_stop)
    pyboys[0].button("a", 5)
    tick_all(pyboys, 20)
    assert [pyboy.frame_count for pyboy in pyboys] == [81, 100, 100, 100]


def test_refused_pyboys_run_nothing(pyboys):
    pyboys[3].stop(save=False)
    for listed in (pyboys, pyboys[:1] * 2, [pyboys[0], pyboys[1].gameboy], [pyboys[0], PyBoy.__new__(PyBoy)]):
        with pytest.raises(Error):
            tick_all(listed)
    assert tick_all(pyboys[:3]) == [True] * 3
    assert [pyboy.frame_count for pyboy in pyboys] == [81, 81, 81, 80]


def test_an_interrupt_in_one_hook_makes_no_other_miss_its_turn(machines):
    first, second, seen = machines[0], copy.deepcopy(machines[0]), []
    first.add_hook(*first.symbol_lookup("Report"), sys.exit)
    second.add_hook(*first.symbol_lookup("Report"), lambda: seen.append(second.frame_count))
    with pytest.raises(SystemExit):
        tick_all([first, second], 5)
    second.tick(2)
    assert seen == [10, 11]

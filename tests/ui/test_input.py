import pygame

from gbcore.core import BUTTONS
from gbcore.ui.devices.input import REPEAT_DELAY, REPEAT_EVERY, Debouncer, Devices, Press
from gbcore.ui.settings import Settings


def pressed(debouncer):
    return {name for bit, name in enumerate(BUTTONS) if debouncer.buttons() >> bit & 1}


def test_a_press_comes_once_and_a_hold_repeats():
    debouncer = Debouncer({"x": "a"})
    assert [debouncer.feed("x", True), debouncer.feed("x", True)] == [Press("x", "a"), None]
    repeats = [age for age in range(1, REPEAT_DELAY + REPEAT_EVERY + 1) if debouncer.advance()]
    assert repeats == [REPEAT_DELAY, REPEAT_DELAY + REPEAT_EVERY]


def test_a_button_is_held_while_any_of_its_inputs_is():
    debouncer = Debouncer(Settings().bindings())
    for name, down in (("x", True), ("pad a", True), ("x", False)):
        debouncer.feed(name, down)
    debouncer.advance()
    assert pressed(debouncer) == {"a"}


def test_of_opposite_ways_the_later_wins():
    debouncer = Debouncer(Settings().bindings())
    for name in ("left", "up", "right"):
        debouncer.feed(name, True)
        debouncer.advance()
    assert pressed(debouncer) == {"up", "right"}
    debouncer.feed("right", False)
    assert pressed(debouncer) == {"up", "left"}


def test_a_stick_near_its_threshold_does_not_chatter_and_losing_focus_lets_go():
    devices = Devices(Debouncer(Settings().bindings()))
    events = [pygame.Event(pygame.CONTROLLERAXISMOTION, axis=1, value=value) for value in (-17000, -15000, -17000)]
    assert [devices.handle(event) for event in events] == [Press("pad left y-", "up"), None, None]
    devices.handle(pygame.Event(pygame.WINDOWFOCUSLOST))
    devices.debouncer.advance()
    assert pressed(devices.debouncer) == set()


def test_rebinding_a_key_keeps_the_controllers_button():
    settings = Settings()
    settings.rebind("a", "z")
    settings.rebind("start", "z")
    assert (settings.inputs("a"), settings.inputs("start")) == (["pad a"], ["z", "pad start"])
    assert "z" not in settings.inputs("b")

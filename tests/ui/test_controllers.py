"""Virtual controllers, which SDL treats as it does real ones."""

import ctypes
import sys
import warnings

import pygame
import pytest

from gbcore import GameBoy
from gbcore.files.replay import BUTTON_BITS

with warnings.catch_warnings(action="ignore"):
    import sdl2

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="finds pygame's SDL through its extension's links")

A, Y, START, DOWN = 0, 3, 6, 12
LEFT_X, LEFT_Y, RIGHT_X, RIGHT_TRIGGER = 0, 1, 2, 5
IDLE = (bytes(0x100) + b"\x18\xfe").ljust(0x147, b"\0")


class Pad:
    """It is made in pygame's own copy of SDL. PySDL2, which loads another, only describes the struct."""

    def __init__(self):
        self.sdl, self.rumbles = ctypes.CDLL(pygame.base.__file__), []
        self._on_rumble = dict(sdl2.SDL_VirtualJoystickDesc._fields_)["Rumble"](
            lambda _, low, high: self.rumbles.append(low) or 0
        )
        kind = sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER
        description = sdl2.SDL_VirtualJoystickDesc(1, kind, 6, 15, name=b"Test pad", Rumble=self._on_rumble)
        index = self.sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(description))
        self.sdl.SDL_JoystickFromInstanceID.restype = ctypes.c_void_p
        self.id = self.sdl.SDL_JoystickGetDeviceInstanceID(index)

    @property
    def _joystick(self):
        """It is there only if the window has opened it."""
        return ctypes.c_void_p(self.sdl.SDL_JoystickFromInstanceID(self.id))

    def button(self, number, down=True):
        assert self.sdl.SDL_JoystickSetVirtualButton(self._joystick, number, down) == 0

    def axis(self, number, value):
        assert self.sdl.SDL_JoystickSetVirtualAxis(self._joystick, number, ctypes.c_int16(value)) == 0

    def unplug(self):
        for index in reversed(range(self.sdl.SDL_NumJoysticks())):
            if self.sdl.SDL_JoystickGetDeviceInstanceID(index) == self.id:
                self.sdl.SDL_JoystickDetachVirtual(index)


@pytest.fixture
def plug(open_window):
    pads = []

    def plug(user):
        pads.append(Pad())
        user.wait(2)
        return pads[-1]

    yield plug
    for pad in pads:
        pad.unplug()
    pygame.event.clear()


def held(user):
    user.wait(2)
    return {name for name, bit in BUTTON_BITS.items() if user.gb.buttons & bit}


def test_plugging_in_playing_and_unplugging(user, plug):
    pad = plug(user)
    assert "Controller: Test pad" in user.text() and held(user) == set()
    pad.button(A)
    pad.axis(LEFT_X, 30000)
    pad.axis(LEFT_Y, -30000)
    assert held(user) == {"a", "right", "up"}
    pad.axis(LEFT_X, -32768)
    pad.axis(LEFT_Y, 5000)
    assert held(user) == {"a", "left"}
    pad.unplug()
    assert held(user) == set() and "unplugged" in user.text()
    plug(user).button(START)
    assert held(user) == {"start"}


def test_one_of_two_is_unplugged(user, plug):
    first, second = plug(user), plug(user)
    for pad in (first, second):
        pad.button(A)
    first.button(START)
    assert held(user) == {"a", "start"}
    first.unplug()
    assert held(user) == {"a"}


def test_the_second_player_takes_over_with_no_button_stuck(open_window, plug):
    user = open_window(GameBoy(IDLE, "sgb"))
    first, second = plug(user), plug(user)
    second.button(A)
    assert held(user) == set() and user.gb.other_buttons[0] == BUTTON_BITS["a"]
    first.unplug()
    user.wait()
    second.button(A, False)
    assert held(user) == set() and user.gb.other_buttons[0] == 0


def test_one_that_was_there_before_the_window_works_the_menu(user, plug, open_window, rom):
    pad = plug(user)
    user = open_window(rom)
    for button in (Y, DOWN, A):
        for down in (True, False):
            pad.button(button, down)
            user.wait()
    assert "Open a ROM:" in user.text()


def test_a_trigger_is_turbo(user, plug):
    pad = plug(user)
    pad.axis(RIGHT_TRIGGER, 32767)
    user.wait()
    assert {frozenset(held(user)) for _ in range(2)} == {frozenset("a"), frozenset()}


def test_it_is_ignored_in_the_background(user, plug):
    pad = plug(user)
    user.send(pygame.WINDOWFOCUSLOST)
    user.wait()
    pad.button(Y)
    user.wait(30)
    assert user.app.stack.top is user.app.game


def test_the_right_stick_tilts(open_window, plug):
    user = open_window(GameBoy(IDLE + b"\x22\0\0"))
    pad = plug(user)
    pad.axis(RIGHT_X, -16384)
    user.wait(2)
    assert user.gb.tilt == pytest.approx((-0.5, 0), abs=0.01)
    pad.unplug()
    user.wait(2)
    assert user.gb.tilt == (0, 0)


def test_rumble_follows_the_motor_and_stops_in_a_pause(open_window, plug):
    user = open_window(GameBoy(IDLE + b"\x1c\0\0"))
    pad = plug(user)
    user.gb.memory[0x4000] = 8
    user.wait(2)
    assert pad.rumbles[-1] > 0
    user.press("p")
    assert pad.rumbles[-1] == 0
    user.press("p")
    pad.unplug()
    user.wait(2)
    assert not user.app.devices.controllers

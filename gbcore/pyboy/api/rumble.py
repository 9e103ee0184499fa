"""The cartridge's motor."""

from gbcore.core import Machine


class Rumble:
    """Whether the cartridge has a motor, and whether it runs."""

    def __init__(self, machine: Machine, supported: bool) -> None:
        self._machine = machine
        self.supported = supported

    @property
    def enabled(self) -> bool:
        return self._machine.rumbling

"""The Super Game Boy, which is left out."""

from typing import NoReturn

from gbcore.pyboy.utils import left_out


class SGB:
    """Says that there is no Super Game Boy, and raises when asked for a border."""

    enabled = detected = border_enabled = False
    border_data = (None, None, None)

    def get_border_buffer(self) -> NoReturn:
        left_out("Super Game Boy borders")

    get_composited_frame = get_border_buffer

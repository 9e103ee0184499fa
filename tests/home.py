"""Scratch folders in place of the user's own."""

import platformdirs


def move_home(patch, folder):
    """Put the config and data folders under `folder`, on every system, for this process and those that it starts."""
    patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))  # Linux and macOS
    patch.setenv("XDG_DATA_HOME", str(folder / "data"))
    patch.setenv("XDG_STATE_HOME", str(folder / "state"))
    patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(folder / "config"))
    for path in (platformdirs.user_config_path("gbcore"), platformdirs.user_data_path("gbcore")):
        assert path.is_relative_to(folder), f"The tests would write in {path}; upgrade platformdirs."

"""Download the ROMs that the tests and benchmarks use into GBCORE_ROMS. A folder that is already there is kept."""

import argparse
import re
import shutil
import sys
import tempfile
import urllib.request
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tests.outside import ROMS


@dataclass(frozen=True)
class Archive:
    url: str
    folders: dict[str, str]
    """For each folder to make, a pattern for the archive's files, whose group is the path inside that folder."""


def repository(name, commit, wanted):
    return Archive(f"https://github.com/{name}/archive/{commit}.zip", {name.partition("/")[2]: f"[^/]+/({wanted})"})


ARCHIVES = (
    repository("gbdev/GBEmulatorShootout", "f2e95de5ae2293fdf07887b2f79e7f79baa9c63e", "testroms/.+"),
    repository("aappleby/gbmicrotest", "463eb6bc0fe31d61781ef63060ad6d74090c0255", "(?:bin|tests)/.+"),
    repository("Docheinstein/docboy", "bb4c525a", "tests/(?:config|results|roms)/.+"),
    Archive(
        "https://github.com/c-sp/game-boy-test-roms/releases/download/v7.0/game-boy-test-roms-v7.0.zip",
        {name: f"{name}/(.+)" for name in ("age-test-roms", "mealybug-tearoom-tests", "gambatte")},
    ),
    repository("SingleStepTests/sm83", "f9c3021", "v1/.+"),
    repository("gbdev/database", "8a36461e5e2fada5c73484afd87b7e9a9d4e05df", r"entries/.+\.(?i:gbc?|sym)"),
)


def download(url, folders, roms):
    """Each folder appears whole or not at all."""
    roms.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=roms) as scratch, tempfile.TemporaryFile(dir=roms) as file:
        with urllib.request.urlopen(url, timeout=60) as response:
            shutil.copyfileobj(response, file)
        with zipfile.ZipFile(file) as archive:
            for name, pattern in folders.items():
                members = {member: re.fullmatch(pattern, member.filename) for member in archive.infolist()}
                if not any(members.values()):
                    raise zipfile.BadZipFile(f"it has no files for {name}")
                for member, found in members.items():
                    if found:
                        member.filename = found[1]
                        archive.extract(member, Path(scratch, name))
                Path(scratch, name).rename(roms / name)


def main(arguments=None, roms=ROMS, archives=ARCHIVES):
    known = [name for archive in archives for name in archive.folders]
    parser = argparse.ArgumentParser(prog="python -m tests.conformance.download", description=__doc__)
    parser.add_argument("--without", action="append", default=[], choices=known, help="leave this folder out")
    unwanted = parser.parse_args(arguments).without
    failed = False
    for archive in archives:
        folders = {name: pattern for name, pattern in archive.folders.items() if name not in unwanted}
        if missing := {name: pattern for name, pattern in folders.items() if not (roms / name).exists()}:
            print(f"Downloading {', '.join(missing)} into {roms}", flush=True)
            try:
                download(archive.url, missing, roms)
            except (OSError, zipfile.BadZipFile) as error:
                print(f"Could not get {archive.url}: {error}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

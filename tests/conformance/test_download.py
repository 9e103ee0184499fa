"""`make roms`, on archives in a folder."""

import zipfile

from tests.conformance.download import Archive, main, repository


def archive(path, *names):
    with zipfile.ZipFile(path, "w") as file:
        for name in names:
            file.writestr(name, "" if name.endswith("/") else name)
    return path.as_uri()


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_the_wanted_files_are_unpacked_once(tmp_path):
    url = archive(tmp_path / "a.zip", "suite-12ab/bin/deep/", "suite-12ab/bin/deep/a.gb", "suite-12ab/src/a.c")
    archives = [Archive(url, repository("someone/suite", "12ab", "bin/.+").folders)]
    assert main([], tmp_path / "roms", archives) == 0
    assert files(tmp_path / "roms") == ["suite/bin/deep/a.gb"]
    (tmp_path / "a.zip").unlink()
    assert main([], tmp_path / "roms", archives) == 0


def test_a_failed_download_leaves_nothing_and_the_others_go_on(tmp_path, capsys):
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4")
    good = archive(tmp_path / "good.zip", "one/a.gb", "two/b.gb")
    archives = [
        Archive((tmp_path / "cut.zip").as_uri(), {"cut": "(.+)"}),
        Archive((tmp_path / "absent.zip").as_uri(), {"absent": "(.+)"}),
        Archive(good, {"moved": "elsewhere/(.+)"}),
        Archive(good, {"one": "one/(.+)", "two": "two/(.+)"}),
    ]
    assert main(["--without", "two"], tmp_path / "roms", archives) == 1
    assert [path.name for path in (tmp_path / "roms").iterdir()] == ["one"]
    assert capsys.readouterr().err.count("Could not get") == 3

import errno
from pathlib import Path

import pytest

from graphville.files import write_whole, written_whole
from tests.towns import lane, lived


def test_a_file_takes_its_place_only_when_it_is_whole(tmp_path):
    path = tmp_path / "plot.png"
    path.write_text("old")
    path.chmod(0o600)
    with written_whole(path) as draft:
        draft.write_text("new")
        assert (draft.parent, draft.suffix, path.read_text()) == (tmp_path, ".png", "old")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, error):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(type(error)), written_whole(path) as draft:
        draft.write_text("half")
        raise error
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing.table\.csv"):
        write_whole(tmp_path / "missing" / "table.csv", "text")


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link.csv").symlink_to(tmp_path / "table.csv")
    write_whole(tmp_path / "link.csv", "text")
    assert (tmp_path / "link.csv").is_symlink()
    assert (tmp_path / "table.csv").read_text() == "text"


@pytest.mark.parametrize(
    "command", ["new --out out/town.yaml", "export run --format html --out out/run.html"]
)
def test_a_full_disk_leaves_no_scenario_or_page_behind(cli, monkeypatch, command):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    lived(Path("run"), lane(), 0.1)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert "No space left" in cli(*command.split(), expect=2).err
    assert not any(Path("out").iterdir())
    cli(*command.split())
    assert list(Path("out").iterdir()) == [Path(command.split()[-1])]

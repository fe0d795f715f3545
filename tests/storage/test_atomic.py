import errno
import os
import subprocess
import sys

import pytest

from gdtutor.core.errors import UserError
from gdtutor.storage.atomic import atomic_write
from gdtutor.storage.tables import read_table


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "work.csv").write_text("x,y\n1,2\n")
    return path


def assert_untouched(path):
    assert (path.read_text(), list(path.parent.iterdir())) == ("x,y\n1,2\n", [path])


def test_a_full_disk_leaves_the_earlier_file(earlier):
    with pytest.raises(UserError, match="No space"), atomic_write(earlier) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert_untouched(earlier)


def test_a_kill_leaves_the_earlier_file(earlier):
    script = (
        "import os, pathlib, sys\n"
        "from gdtutor.storage.atomic import atomic_write\n"
        "with atomic_write(pathlib.Path(sys.argv[1])) as file:\n"
        "    file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, earlier], check=False).returncode == 9
    assert earlier.read_text() == "x,y\n1,2\n"


def test_a_read_only_file_is_not_replaced(earlier, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # true for root whatever the mode
    with pytest.raises(UserError, match="Permission denied"), atomic_write(earlier):
        pass
    assert_untouched(earlier)


def test_a_missing_folder_and_a_folder_are_refused(tmp_path):
    for path, cause in ((tmp_path / "no" / "a.csv", "No such file"), (tmp_path, "is a folder")):
        with pytest.raises(UserError, match=cause), atomic_write(path):
            pass


def test_no_output_overwrites_data_that_was_read(earlier, tmp_path_factory):
    read_table(earlier)
    (link := tmp_path_factory.mktemp("other") / "link.csv").symlink_to(earlier)
    for path in (earlier, link):
        with pytest.raises(UserError, match="the data came from"), atomic_write(path):
            pass
    assert_untouched(earlier)

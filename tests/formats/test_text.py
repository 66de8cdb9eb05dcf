import pytest

from exact import InputError
from exact.formats.text import read_text, replacing


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    target = tmp_path / "kept.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_errors_name_the_file(tmp_path):
    (tmp_path / "old.txt").write_bytes("a\ncafé".encode("latin-1"))
    with pytest.raises(InputError, match=r"old\.txt:2: this is not UTF-8"):
        read_text(tmp_path / "old.txt")
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read_text(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="absent"), replacing(tmp_path / "absent" / "new.txt"):
        pass

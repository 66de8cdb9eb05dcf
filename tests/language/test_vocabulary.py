from pathlib import Path

from exact.language import vocabulary


def test_every_table_of_words_is_listed():
    folder = Path(vocabulary.__file__).parent
    tables = (path for path in folder.rglob("*.py") if "words = Words()" in path.read_text(encoding="utf-8"))
    names = [".".join(path.relative_to(folder).with_suffix("").parts) for path in tables]
    assert sorted(names) == sorted(vocabulary.BASIC + vocabulary.TOPICS)

"""The words are loaded when they are needed, and mean the same whichever are."""

import subprocess
import sys
from pathlib import Path

from exact.language import words
from exact.language.signatures import vocabulary

vocabulary.load_all()
TABLES = [*vocabulary.methods.items(), *vocabulary.operators.items()]
WORDS = [*vocabulary.functions.items(), *((name, word) for name, table in TABLES for word in table.values())]


def test_every_module_of_words_is_listed():
    modules = {path.stem for path in Path(words.__file__).parent.glob("[a-z]*.py")}
    assert modules == {*words.BASIC, *words.TOPICS}


def test_the_index_has_each_word_of_a_topic():
    named = [*vocabulary.functions.items(), *vocabulary.statements.items()]
    named += [(name, word) for name, table in vocabulary.methods.items() for word in table.values()]
    for name, word in named:
        topic = word.action.__module__.rpartition(".")[2]
        if topic in words.TOPICS and name.strip("<>").isidentifier() and name not in (*words.BARE, "given"):
            assert name in words.TOPICS[topic].split(), f"add {name} to TOPICS[{topic!r}]"


def test_only_a_macro_has_a_scope_and_only_another_word_a_world():
    for name, word in WORDS:
        allowed = {"scope", "text", "word"} if word.is_macro else {"file", "world", "word", "term"}
        assert allowed.issuperset(word.supplied), name
        assert all(parameter.classes for parameter in word.parameters), name


def test_a_value_brings_its_words_whichever_word_made_it():
    text = "outcomes a, b, c\nlet K = dirichlet(2, {a: 1, b: 1, c: 0}) given not c\nclaim [1/2, 1/2, 0] in K"
    script = f"import exact, sys; sys.exit(not exact.check_text({text!r}))"
    assert not subprocess.run([sys.executable, "-c", script]).returncode

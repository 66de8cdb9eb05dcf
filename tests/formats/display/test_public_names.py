"""Every public object prints."""

import doctest
import inspect

import pytest

import exact
from exact.core.tables import Tabular
from exact.fixtures import strategies

PUBLIC = {name: getattr(module, name) for module in (exact, strategies) for name in module.__all__}
CLASSES = {name: value for name, value in PUBLIC.items() if inspect.isclass(value)}
PRINTED = [name for name, value in CLASSES.items() if not issubclass(value, Exception)]


@pytest.mark.parametrize("name", PRINTED)
def test_a_public_class_prints_as_a_table(name):
    assert issubclass(CLASSES[name], Tabular)


@pytest.mark.parametrize("name", PRINTED)
def test_the_objects_in_the_example_of_a_class_print_in_every_form(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made, names = [], {}
    for example in doctest.DocTestParser().get_examples(CLASSES[name].__doc__ or ""):
        if not example.exc_msg:
            exec(example.source, names)
            made += [value for value in names.values() if isinstance(value, Tabular)]
    for thing in made:
        assert " object at 0x" not in repr(thing)
        assert len(repr(thing).split("\n")) <= 45
        assert exact.to_latex(thing).isascii()
        assert "<p>" in exact.to_html(thing) or "<table>" in exact.to_html(thing)

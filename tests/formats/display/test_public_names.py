"""``help()`` on every public name has a definition and an example, and every public object prints."""

import doctest
import inspect

import pytest

import exact
from exact.core.tables import Tabular
from exact.fixtures import strategies

PUBLIC = {name: getattr(module, name) for module in (exact, strategies) for name in module.__all__}
CLASSES = {name: value for name, value in PUBLIC.items() if inspect.isclass(value)}
PRINTED = [name for name, value in CLASSES.items() if not issubclass(value, Exception)]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_a_definition_and_an_example(name):
    """The examples themselves run with the other doctests."""
    definition, *rest = doctest.DocTestParser().parse(PUBLIC[name].__doc__ or "")
    assert len(definition.split()) >= 3
    assert any(isinstance(part, doctest.Example) for part in rest)


@pytest.mark.parametrize("name", CLASSES)
def test_a_public_method_says_what_it_does(name):
    own = (base for base in CLASSES[name].__mro__ if base.__module__.startswith("exact."))
    methods = {key for base in own for key, value in vars(base).items() if hasattr(value, "__get__")}
    members = {key: getattr(CLASSES[name], key) for key in methods if not key.startswith("_")}
    described = {key: value for key, value in members.items() if not inspect.ismemberdescriptor(value)}
    assert not [key for key, value in described.items() if not inspect.getdoc(value)]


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

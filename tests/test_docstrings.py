"""A public docstring gives the definition, the parameters and an example. The examples run with the other doctests."""

import inspect
import re
from functools import cached_property

import pytest

import exact
from docs.generate import is_internal, is_made_by_users
from exact.fixtures import strategies

PUBLIC = {name: getattr(module, name) for module in (exact, strategies) for name in module.__all__}
CLASSES = {name: value for name, value in PUBLIC.items() if inspect.isclass(value)}
ANSWER = re.compile(r"\b(Verdict|Value|Bounds|Listing|Recurrence|Formula|Statement|Prevision_co)\b")


def own_bases(kind):
    return [base for base in kind.__mro__ if base.__module__.startswith("exact.")]


def members(kind):
    """The public methods and properties, by name."""
    kinds = (property, cached_property, staticmethod, classmethod)
    own = [item for base in own_bases(kind) for item in vars(base).items()]
    names = {name for name, value in own if inspect.isfunction(value) or isinstance(value, kinds)}
    return {name: getattr(kind, name) for name in names if name[0] != "_" and not is_internal(getattr(kind, name))}


def docstrings(kind, name):
    """That of a method, and those of the methods that it overrides."""
    return [inspect.getdoc(getattr(base, name)) or "" for base in own_bases(kind) if name in vars(base)]


def prose(docstring, kind=None):
    """The text before the example, and that of each function to which it refers for its parameters."""
    text = docstring.split(">>>")[0]
    for name in re.findall(r"(?:those\s+of|as\s+for|as\s+in|^As)\s+``(\w+)``", text):
        other = getattr(kind, name, None) or PUBLIC.get(name) or getattr(exact.UncertaintyModel, name, None)
        if other and inspect.getdoc(other) != docstring:
            text += prose(inspect.getdoc(other), kind)
    return text


def unnamed(function, text):
    """The parameters that the text does not name, in the singular or the plural."""
    names = [name for name in inspect.signature(function).parameters if name != "self"]
    return [name for name in names if not re.search(rf"\b{name.removesuffix('s')}s?\b", text, re.IGNORECASE)]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_a_definition_its_parameters_and_an_example(name):
    value = PUBLIC[name]
    docstring = inspect.cleandoc(value.__doc__ or "")
    assert len(prose(docstring).split()) >= 3
    assert ">>>" in docstring
    if name not in CLASSES or is_made_by_users(value):
        assert unnamed(value, prose(docstring)) == []


@pytest.mark.parametrize("kind", CLASSES.values())
def test_a_public_member_has_a_definition_and_a_method_names_its_parameters(kind):
    public = members(kind)
    assert [name for name, member in public.items() if not inspect.getdoc(member)] == []
    texts = {name: " ".join(prose(each, kind) for each in docstrings(kind, name)) for name in public}
    missing = {name: unnamed(member, texts[name]) for name, member in public.items() if callable(member)}
    assert {name: parameters for name, parameters in missing.items() if parameters} == {}


@pytest.mark.parametrize("kind", CLASSES.values())
def test_a_public_method_has_an_example(kind):
    """A question has its own, or that of the method which it overrides. Any other may be in that of its class."""
    of_classes = " ".join((base.__doc__ or "").partition(">>>")[2] for base in own_bases(kind))

    def has_example(name, method):
        is_question = ANSWER.search(str(inspect.signature(method).return_annotation))
        return ">>>" in "".join(docstrings(kind, name)) or (not is_question and f".{name}(" in of_classes)

    assert [name for name, member in members(kind).items() if callable(member) and not has_example(name, member)] == []

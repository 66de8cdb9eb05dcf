"""The generated parts of the site: its navigation, the Python reference and the list of claim words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import exact
from exact.language.signatures import vocabulary
from exact.language.values import describe_class
from exact.language.words import INFIX

if TYPE_CHECKING:
    from sphinx.application import Sphinx

DOCS = Path(__file__).parent
TOPIC_PAGES = DOCS / "generated"


def navigation() -> dict[str, list[str]]:
    """The pages of each section. They are the links in the tables of the README's manual."""
    readme = (DOCS.parent / "README.md").read_text(encoding="utf-8")
    manual = readme.split("\n## Manual\n")[1].split("\n## ")[0]
    sections = re.findall(r"^\| ([^|]+) \| \|\n\|---\|---\|\n((?:\|.*\n)+)", manual, re.MULTILINE)
    return {title: re.findall(r"\]\(([\w/-]+\.md)\)", rows) for title, rows in sections}


def _contents(pages: list[str], *options: str) -> str:
    return "\n".join(["\n```{toctree}", *options, "", *pages, "```\n"])


def main_names() -> dict[str, list[str]]:
    """The names with which ``help(exact)`` leads, under its headings."""
    table = (exact.__doc__ or "").split("\n\n")[2]
    rows = re.findall(r"^ {,4}(\S.*?)  +(.*(?:\n {5,}.*)*)", table, re.MULTILINE)
    return {heading: [name for name in re.findall(r"\w+", text) if name in exact.__all__] for heading, text in rows}


def _summary(names: list[str]) -> str:
    entries = "".join(f"   {name}\n" for name in names)
    return f".. currentmodule:: exact\n\n.. autosummary::\n   :nosignatures:\n\n{entries}\n"


def _python_reference() -> str:
    parts = [f"\n## {heading}\n\n```{{eval-rst}}\n{_summary(names)}```\n" for heading, names in main_names().items()]
    return "".join(parts) + "\n## All names, by topic\n" + _contents(["generated/*"], ":glob:", ":maxdepth: 1")


def _definition(name: str) -> str:
    """A class also shows what it inherits, up to the first base that has an entry of its own or is not ours."""
    value = getattr(exact, name)
    if not isinstance(value, type):
        return f".. autofunction:: {name}\n\n"
    bases = value.__mro__[1:]
    last = next(base for base in bases if base.__name__ in exact.__all__ or not base.__module__.startswith("exact."))
    return f".. autoclass:: {name}\n   :inherited-members: {last.__name__}\n\n"


def _write_topic_pages(app: "Sphinx") -> None:
    TOPIC_PAGES.mkdir(exist_ok=True)
    for stale in TOPIC_PAGES.glob("*.rst"):
        stale.unlink()
    for position, (title, names) in enumerate(exact.topics().items(), start=1):
        text = f"{title}\n{'=' * len(title)}\n\n{_summary(names)}"
        text += "".join(map(_definition, names))
        (TOPIC_PAGES / f"{position:02}.rst").write_text(text, encoding="utf-8")


def _entries() -> Iterator[tuple[str, str, str, str]]:
    """The module of each word, its name, how it is written and what it is asked of. Internal words are left out."""
    vocabulary.load_all()
    for name, statement in vocabulary.statements.items():
        defining = vocabulary.functions.get(f"<{name}>", statement)
        yield defining.action.__module__, name, f"{name} ...", "It starts a line"
    for name, word in vocabulary.functions.items():
        if name.isidentifier():
            yield word.action.__module__, name, word.usage(name) if word.parameters else name, ""
    for name, by_class in vocabulary.methods.items():
        for kind, word in by_class.items() if name.isidentifier() else ():
            usage = word.usage(name) if word.parameters[1:] else name
            yield word.action.__module__, name, f"x.{usage}", describe_class(kind)
    for name in INFIX:
        word = next(iter(vocabulary.operators[name].values()))
        yield word.action.__module__, name, f"a {name} b", ""


def _code_words(page: Path) -> set[str]:
    """The words in the code and in the claim files that a page shows."""
    code = re.findall(r"```claims.*?```|`[^`\n]+`|>>> [^\n]+", page.read_text(encoding="utf-8"), re.DOTALL)
    return set(re.findall(r"\w+", " ".join(code).lower()))


def claim_words() -> dict[str, list[tuple[str, str, Path | None]]]:
    """For each topic: how each word is written, what it is asked of, and the page that explains it."""
    topics: dict[str, dict[tuple[str, str], dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for module, name, usage, subject in _entries():
        topics[module][name, usage][subject] = None

    pages = {DOCS.parent / page: _code_words(DOCS.parent / page) for page in navigation()["Reference"]}
    listed = {}
    for module, entries in topics.items():
        names = {name for name, _ in entries}
        nearest_first = sorted(pages, key=lambda page: -len(names & pages[page]))
        title = (import_module(module).__doc__ or module).split("\n")[0].replace("``", "`").rstrip(".")
        listed[title] = [
            (usage, ", ".join(subjects), next((page for page in nearest_first if name in pages[page]), None))
            for (name, usage), subjects in sorted(entries.items())
        ]
    return listed


def _word_list() -> str:
    lines = []
    for title, rows in claim_words().items():
        lines += ["", f"## {title}", "", "| Written | What `x` is | Explained in |", "|---|---|---|"]
        for usage, subjects, page in rows:
            cell = usage.replace("|", r"\|")
            lines.append(f"| `{cell}` | {subjects} | {f'[]({page.name})' if page else ''} |")
    return "\n".join(lines) + "\n"


def _complete(app: "Sphinx", page: str, source: list[str]) -> None:
    if page == "README":
        for title, pages in navigation().items():
            source[0] += _contents(pages, f":caption: {title}", ":hidden:")
    elif page == "docs/certificates":
        source[0] += _contents(["certificates/*"], ":glob:", ":hidden:")
    elif page == "docs/python":
        source[0] += _python_reference()
    elif page == "docs/words":
        source[0] += _word_list()


def setup(app: "Sphinx") -> None:
    from pygments.lexers.special import TextLexer

    app.add_lexer("claims", TextLexer)
    app.connect("builder-inited", _write_topic_pages)
    app.connect("source-read", _complete)

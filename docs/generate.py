"""The generated parts of the site: its navigation, the Python reference, the claim words and the papers' entries."""

import inspect
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import exact
from exact.language.signatures import vocabulary
from exact.language.values import describe_class
from exact.language.words import BASIC, INFIX, TOPICS
from proofs.entries import KINDS
from proofs.papers import PAPERS

if TYPE_CHECKING:
    from docutils.nodes import Element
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


def is_internal(member: object) -> bool:
    """Whether only other parts of the package use it. Its docstring then begins by saying so."""
    return (inspect.getdoc(member) or "").startswith("Internal.")


def is_made_by_users(kind: type) -> bool:
    """Whether its example calls the class. The others are answers, or are made by functions."""
    return bool(re.search(rf"(>>>|\.\.\.) .*\b{kind.__name__}\(", kind.__doc__ or ""))


def _skip_internal(app: "Sphinx", what: str, name: str, member: object, *_: object) -> bool | None:
    return is_internal(member) or None


def _without_constructor(app: "Sphinx", domain: str, what: str, content: "Element") -> None:
    """Autodoc lists the parameters of a constructor even where its signature is not shown."""
    if what in ("class", "exception") and not is_made_by_users(getattr(exact, content.parent[0]["fullname"])):
        content[:] = [part for part in content if part.tagname != "field_list"]


def _definition(name: str) -> str:
    """A class also shows what it inherits, up to the first base that has an entry of its own or is not ours."""
    value = getattr(exact, name)
    if not isinstance(value, type):
        return f".. autofunction:: {name}\n\n"
    bases = value.__mro__[1:]
    last = next(base for base in bases if base.__name__ in exact.__all__ or not base.__module__.startswith("exact."))
    signature = "" if is_made_by_users(value) else "()"
    return f".. autoclass:: {name}{signature}\n   :inherited-members: {last.__name__}\n\n"


def _write_topic_pages(app: "Sphinx") -> None:
    TOPIC_PAGES.mkdir(exist_ok=True)
    for stale in TOPIC_PAGES.glob("*.rst"):
        stale.unlink()
    for position, (title, names) in enumerate(exact.topics().items(), start=1):
        text = f"{title}\n{'=' * len(title)}\n\n{_summary(names)}"
        text += "".join(map(_definition, names))
        (TOPIC_PAGES / f"{position:02}.rst").write_text(text, encoding="utf-8")


def _entries() -> Iterator[tuple[str, str, Callable[..., object], str]]:
    """The name of each word, how it is written, its function and what it is asked of. Internal words are left out."""
    vocabulary.load_all()
    for name, statement in vocabulary.statements.items():
        defining = statement if statement.action.__doc__ else vocabulary.functions.get(f"<{name}>", statement)
        yield name, f"{name} ...", defining.action, ""
    for name, word in vocabulary.functions.items():
        if name.isidentifier():
            yield name, word.usage(name) if word.parameters else name, word.action, ""
    for name, by_class in vocabulary.methods.items():
        for kind, word in by_class.items() if name.isidentifier() else ():
            usage = word.usage(name) if word.parameters[1:] else name
            yield name, f"x.{usage}", word.action, describe_class(kind)
    for name in INFIX:
        word = next(iter(vocabulary.operators[name].values()))
        yield name, f"a {name} b", word.action, ""


def _meaning(name: str, action: Callable[..., object]) -> str:
    """The first paragraph of the docstring. If that has several sentences, the first one that names the word."""
    paragraph = " ".join((action.__doc__ or "").split("\n\n")[0].split()).replace("``", "`")
    sentences = re.split(r"(?<=\.) ", paragraph)
    return paragraph if len(sentences) == 1 else next((each for each in sentences if f"`{name}`" in each), "")


def claim_words() -> dict[str, dict[tuple[str, str, str], list[str]]]:
    """For each module of words: the name, the usage and the meaning of each, with what it is asked of."""
    topics: dict[str, dict[tuple[str, str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, usage, action, subject in _entries():
        topics[action.__module__][name, usage, _meaning(name, action)] += [subject] if subject else []
    order = [f"exact.language.words.{module}" for module in (*BASIC, *TOPICS)]
    return {module: topics[module] for module in sorted(topics, key=order.index)}


def _index(terms: Iterable[str]) -> str:
    """Main entries of the index, which the search puts before mere mentions. They point to the text that follows."""
    return "".join(f"```{{index}} ! {term}\n```\n\n" for term in dict.fromkeys(terms))


def _indexed(page: str) -> str:
    """The page, with an entry in the index for each term in bold."""
    paragraphs = page.split("\n\n")
    return "\n\n".join(_index(re.findall(r"\*\*(.+?)\*\*", each.replace("\n", " "))) + each for each in paragraphs)


def _word_list() -> str:
    lines = []
    for module, words in claim_words().items():
        title = (import_module(module).__doc__ or module).split(". ")[0].replace("``", "`").rstrip(".")
        lines += ["", f"## {title}", ""]
        lines.append(_index(name for name, _, _ in words))
        usages = defaultdict(list)
        for (_, usage, meaning), subjects in sorted(words.items()):
            asked_of = f" Here `x` is {' or '.join(dict.fromkeys(subjects))}." if subjects else ""
            usages[meaning + asked_of].append(f"`{usage}`")
        lines += [f"{', '.join(alike)}\n: {meaning}\n" for meaning, alike in usages.items()]
    return "\n".join(lines)


def as_text(text: str) -> str:
    """Text that Markdown shows as it is. Backticks still mark code."""
    parts = text.split("`")
    parts[::2] = [re.sub(r"([*_<\\[])", r"\\\1", part) for part in parts[::2]]
    return "`".join(parts)


def catalogue() -> str:
    """Each entry of the folder ``proofs``, under its paper."""
    lines = []
    for paper in PAPERS:
        entries = paper.entries()
        kinds = Counter(entry.kind for entry in entries)
        totals = ", ".join(f"{kind} ({kinds[kind]})" for kind in KINDS if kinds[kind])
        lines += ["", f"## {paper.title}", "", f"By {paper.authors}. Entries by kind: {totals}.", ""]
        for entry in entries:
            lines += [f"[{entry.name}](../proofs/{paper.folder.name}/{entry.path.name})", f": {as_text(entry.says)}"]
            lines += ["", f"  **{entry.kind.capitalize()}:** {as_text(entry.scope)}", ""]
    return "\n".join(lines)


def _complete(app: "Sphinx", page: str, source: list[str]) -> None:
    if page == "README":
        for title, pages in navigation().items():
            source[0] += _contents(pages, f":caption: {title}", ":hidden:")
    elif page == "docs/certificates":
        source[0] += _contents(["certificates/*"], ":glob:", ":hidden:")
    elif page == "docs/python":
        source[0] += _python_reference()
    elif page == "docs/concepts":
        source[0] = _indexed(source[0])
    elif page == "docs/words":
        source[0] += _word_list()
    elif page == "docs/proofs":
        source[0] += catalogue()


def _always_outdated(*_: object) -> list[str]:
    """Sphinx cannot see that the generated parts of these pages have changed."""
    return ["README", "docs/certificates", "docs/concepts", "docs/proofs", "docs/python", "docs/words"]


def _write_front_page(app: "Sphinx", error: Exception | None) -> None:
    """A web server looks for ``index.html``."""
    if error is None and app.builder.name == "html":
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app: "Sphinx") -> None:
    from pygments.lexers.special import TextLexer

    app.add_lexer("claims", TextLexer)
    app.connect("builder-inited", _write_topic_pages)
    app.connect("autodoc-skip-member", _skip_internal)
    app.connect("object-description-transform", _without_constructor, priority=600)  # after autodoc's own
    app.connect("env-get-outdated", _always_outdated)
    app.connect("source-read", _complete)
    app.connect("build-finished", _write_front_page)

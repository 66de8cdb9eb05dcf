"""Random claim files of every topic, as trees that know nothing of the claim language's own.

A topic is a small grammar. In its forms, ``<kind>`` is a hole for a term of that kind, ``$name`` is a name of the
user's, and ``%outcomes`` lists the outcomes in the file's order.
"""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count

NAME = re.compile(r"\$(\w+)")
HOLE = re.compile(r"<([a-z_]+)>")
LOOP = re.compile(r"(all|any|sum|max|for) over (\w+) (.+?): (.+)")
DEFINITION = re.compile(r"(\w+) (\$\w+) := (.+)")
COPIES = 13  # more outcomes than a label shows


@dataclass(frozen=True)
class Term:
    """``form`` is text in which ``@0``, ``@1``, ... stand for the parts. ``binds`` are the names that it binds."""

    kind: str
    form: str
    parts: tuple = ()
    binds: tuple = ()

    def names(self):
        """The names that are free in it."""
        return set(NAME.findall(self.form)).union(*(part.names() for part in self.parts)) - set(self.binds)

    def places(self, path=(), bound=frozenset()):
        """Each term in this one, with its path and the names that are bound around it."""
        yield path, self, bound
        for index, part in enumerate(self.parts):
            yield from part.places((*path, index), bound.union(self.binds))

    def put(self, path, term):
        if not path:
            return term
        parts = list(self.parts)
        parts[path[0]] = parts[path[0]].put(path[1:], term)
        return replace(self, parts=tuple(parts))

    def substituted(self, name, term):
        if self.form == f"${name}":
            return term
        return replace(self, parts=tuple(part.substituted(name, term) for part in self.parts))

    def text(self, file):
        return re.sub(r"@(\d+)", lambda hole: self.parts[int(hole[1])].text(file), self.form)


@dataclass(frozen=True)
class Loop(Term):
    """A word such as ``sum`` over the ``items``. Its only part is the body."""

    word: str = ""
    items: tuple = ()


@dataclass(frozen=True)
class Row(Term):
    """A number for each outcome: a list, or a table if the kind is ``by_name``."""

    values: tuple = ()

    def text(self, file):
        entries = []
        for place in file.order:
            for copy, name in enumerate(file.copies(place)):
                value = 0 if copy and self.kind == "measure" else self.values[place]
                entries.append(f"{name}: {value}" if self.kind == "by_name" else str(value))
        return ("{%s}" if self.kind == "by_name" else "[%s]") % ", ".join(entries)


@dataclass(frozen=True)
class File:
    topic: "Topic"
    lines: tuple
    order: tuple
    is_padded: bool = False
    spellings: dict = field(default_factory=dict)

    def copies(self, place):
        """Padding splits the first outcome into many that nothing tells apart."""
        name = f"${self.topic.outcomes[place]}"
        is_split = self.is_padded and self.topic.padding == "split" and place == self.order[0]
        return [f"{name}_{copy}" for copy in range(COPIES)] if is_split else [name]

    def skeleton(self):
        """The text, with each name still marked."""
        first, *lines = (line.text(self) for line in self.lines)
        if self.is_padded and self.topic.padding == "split":
            first += f"\nlet ${self.topic.outcomes[self.order[0]]} = {' or '.join(self.copies(self.order[0]))}"
        elif self.is_padded:
            first += f"\nvariable $Unused in 1..{COPIES}"
        outcomes = ", ".join(name for place in self.order for name in self.copies(place))
        return "\n".join([first, *lines, ""]).replace("%outcomes", outcomes)

    def __str__(self):
        return NAME.sub(lambda name: self.spellings.get(name[1], name[1]), self.skeleton())


def forms(text):
    """A dict from each kind to its forms. A line of the text is ``kind: form; form; ...``."""
    found = {}
    for line in filter(str.strip, text.splitlines()):
        kind, _, listed = line.strip().partition(": ")
        found.setdefault(kind, []).extend(listed.split("; "))
    return found


@dataclass(frozen=True)
class Topic:
    """``header`` has the lines before the claims, with ``?`` before those that may be left out.

    A line ``kind $name := ...`` is a ``let``, and the name is then a term of that kind. ``grammar`` serves every
    line, and ``questions`` only those after the line ``---``.
    """

    name: str
    header: str
    grammar: str
    questions: str
    outcomes: str = "abc"
    padding: str = ""  # "split" an outcome, add a "variable", or nothing if the claims count outcomes


class Generator:
    def __init__(self, topic, random):
        self.topic, self.random, self.fresh = topic, random, count()
        self.forms = forms(topic.grammar)

    def file(self):
        lines = []
        for line in re.split(r"\n(?! {8})", self.topic.header.strip()):
            line = line.strip().replace("\n    ", "\n")
            if line == "---":
                for kind, more in forms(self.topic.questions).items():
                    self.forms.setdefault(kind, []).extend(more)
            elif not line.startswith("?") or self.random.random() < 0.6:
                lines.append(self.line(line.lstrip("? ")))
        lines += [self.term("claim", 3) for _ in range(self.random.choice([1, 1, 1, 2]))]
        return File(self.topic, tuple(lines), tuple(range(len(self.topic.outcomes))))

    def line(self, form):
        if not (definition := DEFINITION.fullmatch(form)):
            return self.filled("line", form, 1)
        kind, name, value = definition.groups()
        line = Term("let", f"let {name} = @0", (self.filled(kind, value, 1),))
        self.forms[kind] += [name] * 2
        return line

    def term(self, kind, depth):
        if kind in ("row", "by_name"):
            values = tuple(self.random.randint(-1, 2) for _ in self.topic.outcomes)
            return Row("gamble" if kind == "row" else kind, "", values=values)
        if kind == "masses":
            weights = [self.random.randint(0, 3) for _ in self.topic.outcomes]
            weights[self.random.randrange(len(weights))] += 1
            return Row("measure", "", values=tuple(Fraction(weight, sum(weights)) for weight in weights))
        choices = self.forms[kind]
        if depth <= 0:
            choices = [form for form in choices if not can_grow(kind, form)]
        form = self.random.choice(choices)
        return self.filled(kind, form, depth if HOLE.fullmatch(form) else depth - 1)

    def filled(self, kind, form, depth):
        if loop := LOOP.fullmatch(form):
            return self.loop(kind, *loop.groups(), depth)
        parts, places = tuple(self.term(hole, depth) for hole in HOLE.findall(form)), count()
        if HOLE.fullmatch(form) and parts[0].kind == kind:
            return parts[0]
        return Term(kind, HOLE.sub(lambda _: f"@{next(places)}", form), parts, tuple(re.findall(r"\$(own\w*)", form)))

    def loop(self, kind, word, item_kind, collection, body, depth):
        """``sum over whole 1..2: body``. In the body, ``<item>`` is the loop's variable."""
        name, outer = f"k{next(self.fresh)}", self.forms
        self.forms = outer | {"item": [f"${name}"], item_kind: [*outer.get(item_kind, ()), f"${name}"]}
        inner = self.filled("statement" if word == "for" else kind, body, depth)
        inner = inner.substituted(name, Term(item_kind, f"${name}"))
        self.forms = outer
        span = re.fullmatch(r"(\d+)\.\.(\d+)", collection)
        items = map(str, range(int(span[1]), int(span[2]) + 1)) if span else collection[1:-1].split(", ")
        form = f"@0 for ${name} in {collection}"
        form = form if word == "for" else f"{word}({form})"
        return Loop(kind, form, (inner,), (name,), word, tuple(Term(item_kind, item) for item in items))


def can_grow(kind, form):
    """Whether a form could lead back to a term of its own kind."""
    leading_back = {kind, "number"} if kind == "gamble" else {kind, "gamble"} if kind == "event" else {kind}
    return not leading_back.isdisjoint(HOLE.findall(form))

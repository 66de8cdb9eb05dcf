"""Ways to rewrite a claim file that keep its meaning. Each returns the new file, or None if it does not apply."""

from dataclasses import replace

from tests.language.rewriting_files import NAME, Loop, Term

# The kinds of term that are values. The others are words and signs.
VALUES = {"number", "constant", "small", "large", "bound", "whole", "gamble", "event", "atom", "condition", "outcome"}
VALUES |= {"statement", "probe", "model", "set", "option", "choice", "table", "sequence", "letter", "measure"}
VALUES |= {"by_name", "members", "own_model"}
JOINS = {"all": " and ", "for": " and ", "any": " or ", "sum": " + "}
LONG = "a_name_that_is_longer_than_any_label_that_a_report_would_show_" * 4


def _pick(file, random, wanted):
    """A random term that is wanted, as the number of its line, its path, itself and the names bound around it."""
    found = [
        (number, path, term, bound)
        for number, line in enumerate(file.lines)
        for path, term, bound in line.places()
        if path and wanted(line, term, bound)
    ]
    if not found:
        return None
    kind = random.choice(sorted({place[2].kind for place in found}))  # or rare kinds would hardly be met
    return random.choice([place for place in found if place[2].kind == kind])


def _is_value(line, term, bound):
    return term.kind in VALUES


def _is_closed_value(line, term, bound):
    return _is_value(line, term, bound) and not term.names() & bound


def _with_line(file, number, *lines):
    return replace(file, lines=(*file.lines[:number], *lines, *file.lines[number + 1 :]))


def _fresh(file, stem):
    return f"{stem}{len(file.skeleton())}"  # each rewrite that asks for a name makes the file longer


def _local(wanted, change):
    """The rewrite that changes one term. ``change`` gives the new term, and any lines that must come before."""

    def rewrite(file, random):
        if not (place := _pick(file, random, wanted)):
            return None
        number, path, term, _ = place
        new, *before = change(file, random, term)
        return _with_line(file, number, *before, file.lines[number].put(path, new))

    return rewrite


def _extracted(file, random, term):
    # In a claim about every model, a plain name would stand for one model's number.
    name = "$" + _fresh(file, "named") + ("()" if file.topic.name == "always" else "")
    return Term(term.kind, name), Term("let", f"let {name} = @0", (term,))


def _through_function(file, random, term):
    name, argument = _fresh(file, "same"), _fresh(file, "argument")
    if random.random() < 0.5:
        return [Term(term.kind, f"(${argument} -> ${argument})(@0)", (term,), (argument,))]
    return Term(term.kind, f"${name}(@0)", (term,)), Term("let", f"let ${name}(${argument}) = ${argument}")


def _through_list(file, random, term):
    item = _fresh(file, "item")
    return [Term(term.kind, f"[${item} for ${item} in [@0]][1]", (term,), (item,))]


def _unrolled(file, random, loop):
    turns = tuple(loop.parts[0].substituted(loop.binds[0], item) for item in loop.items)
    holes = [f"@{place}" for place in range(len(turns))]
    form = f"max({', '.join(holes)})" if loop.word == "max" else f"({JOINS[loop.word].join(holes)})"
    return [Term(loop.kind, form, turns)]


def _abstracted(wrap):
    """The rewrite that takes a value out of a claim's statement, and hands it back under a name."""

    def is_inside_claim(line, term, bound):
        return line.kind == "claim" and _is_closed_value(line, term, bound)

    def rewrite(file, random):
        if not (place := _pick(file, random, is_inside_claim)):
            return None
        number, path, term, _ = place
        line = file.lines[number]
        if isinstance(line.parts[0], Loop) and line.parts[0].word == "for":
            return None
        name = _fresh(file, "passed")
        if term.kind == "option" and (unused := sorted({"x", "y", "z"} - line.names())):
            name = unused[0]  # it hides another option
        body = line.put(path, Term(term.kind, f"${name}")).parts[0]
        return _with_line(file, number, line.put((0,), wrap(name, body, term)))

    return rewrite


def _as_argument(name, body, term):
    return Term("statement", f"(${name} -> @0)(@1)", (body, term), (name,))


def _as_item(name, body, term):
    return Term("statement", f"all(@0 for ${name} in [@1])", (body, term), (name,))


def _inlined(file, random):
    lets = {NAME.search(line.form)[1]: line.parts[0] for line in file.lines if line.kind == "let" and line.parts}
    rewrite = _local(
        lambda line, term, bound: term.form[1:] in set(lets) - bound and term.form[0] == "$",
        lambda file, random, term: [lets[term.form[1:]]],
    )
    return rewrite(file, random)


def _renamed(file, random):
    """The names change places, or grow so long that their labels agree."""
    names = sorted(set(NAME.findall(file.skeleton())))
    new = random.sample(names, len(names)) if random.random() < 0.5 else [LONG + name for name in names]
    return replace(file, spellings=dict(zip(names, new)))


def _reordered(file, random):
    order = tuple(random.sample(file.order, len(file.order)))
    return replace(file, order=order if order != file.order else order[::-1]) if order else None


def _padded(file, random):
    return replace(file, is_padded=True) if file.topic.padding else None


def _negated(file, random):
    """``claim S`` is ``refute not S``, in a file whose statements have one truth value."""
    if file.topic.name in ("parameters", "always"):
        return None
    number = random.choice([number for number, line in enumerate(file.lines) if line.kind == "claim"])
    line = file.lines[number]
    if any(isinstance(term, Loop) and term.word == "for" for _, term, _ in line.places()):
        return None
    keyword = "refute" if line.form.startswith("claim") else "claim"
    return _with_line(file, number, replace(line, form=f"{keyword} not (@0)"))


REWRITES = {
    "rename": _renamed,
    "inline a let": _inlined,
    "extract a let": _local(_is_closed_value, _extracted),
    "through a function": _local(_is_value, _through_function),
    "through a list": _local(_is_value, _through_list),
    "as an argument": _abstracted(_as_argument),
    "in a one-item loop": _abstracted(_as_item),
    "unroll a loop": _local(lambda line, term, bound: isinstance(term, Loop), _unrolled),
    "reorder the outcomes": _reordered,
    "pad the outcomes": _padded,
    "times one": _local(
        lambda line, term, bound: term.kind == "gamble",
        lambda file, random, term: [Term("gamble", "(1*@0)", (term,))],
    ),
    "repeat a member": _local(
        lambda line, term, bound: term.kind == "members",
        lambda file, random, members: [replace(members, form=members.form[:-1] + ", @0}")],
    ),
    "negate twice": _negated,
}

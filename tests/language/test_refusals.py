"""Lines with no meaning or with two. The last line of each text is the one at fault."""

import pytest

from exact import LimitError
from tests.language.support import ABC, COINS, DOORS, refusal

ON_OUTCOMES = {
    "claim lower(aa) = 0": "unknown name 'aa'. Did you mean 'a'?",
    "claim lowr(a) = 0": "Did you mean 'lower'?",
    "claim lower({a, d}) = 0": "unknown name 'd'",
    "clam coherent": "Did you mean 'claim'?",
    "assume P(a) >= 0,25": "write 0.25 for a decimal, or '0, 25'",
    "claim lower([0,5, 0,25, 1]) = 0": "0,5 has two readings",
    "claim lower(a - 0,25) = 0": "write 0.25 for a decimal",
    "claim max(1,000) = 1": "1,000 has two readings",
    "claim lower(a) <= 1 1/2": "3/2 or 1 + 1/2",
    "claim lower(2a) = 0": "write 2*a",
    "claim lower(a) = 1/0": "division by zero",
    "claim lower([1, 2]) = 1": "2 values, but the space has 3",
    "claim lower([a, b]) = 1": "An event is {..}",
    "claim lower(a | [1, 1, 0]) = 0": "Write {..}",
    "claim lower({a or b, c}) = 0": "not outcomes",
    "claim lower(a | a and b) = 0": "the condition is empty",
    "assume P(a | {}) >= 0": "the condition is empty",
    "model post = model given a and b": "the condition is empty",
    "claim P(a) >= 0": "Write lower(..) or upper(..)",
    "assume P(a) > 0": "desirable(f - c)",
    "assume 0 < P(a)": "regular_lower",
    "assume P(a | a or b) >= P(b)": "the same condition",
    "assume P(a) * P(b) >= 0": "product",
    "assume P(a) >= 1 or P(b) >= 1": "'and' only",
    "assume not desirable(a)": "'and' only",
    "assume a": "P(A) = 1, or 'impossible not A'",
    "assume coherent": "cannot be assumed",
    "assume P(a) >= b": "not with an event",
    "assume P(a) ~ 0.33": "'~'",
    "assume P(a) >= model.lower(b)": "the model that it is part of",
    "claim coherent\nassume P(a) >= 0": "after line 2",
    "let v = lower(a)\nassume P(a) >= 0": "after line 2",
    "let v = lower(a)\nlet w = 2*v\nclaim always w = 0": "line 3 has two readings",
    "f = [1, 2, 3]": "Write 'let f = ...'",
    "model m: assume P(a) = 1": "after the colon",
    "claim coherent\nimpossible a": "after line 2",
    "let n = size(outcomes)\nimpossible a": "after line 2",
    "let f = a - min(a + 2*b + 3*c)\nimpossible a": "after line 2",
    "impossible a, b or c": "no possible outcome",
    "assume P(a | a) = 1\nimpossible a": "empty",
    "let A = a | b": 'means "given"',
    "claim lower((a | b)) = 0": 'means "given"',
    "claim lower(a | b | c) = 0": 'means "given"',
    "claim lower(a given b) = 0": "lower(f | B)",
    "claim lower(a & b) = 0": "Write 'and'",
    "claim desirable(a | b)": "takes no condition",
    "claim lower(a, b) = 0": "do not fit",
    "claim a": "neither true nor false",
    "claim lower(a)": "neither true nor false",
    "claim a > 0": "Write everywhere(a > 0), or compare its lower(..)",
    "refute a = 1": "two readings",
    "claim 2*a >= b": "two readings",
    "claim lower(not a + b) = 0": "around what 'not' applies to",
    "claim lower(a or b - c) = 0": "around what 'or' applies to",
    "let n = k for k in 1..1": "indexed names",
    "claim coherent, consistent": "Join statements with 'and'",
    "claim coherent and coherent implies consistent": "each side in parentheses",
    "claim 1 < 3 > 2": "two readings",
    "claim 1 != 2 != 1": "two readings",
    "claim lower(a) ~ 1/3": "needs a decimal",
    "claim lower(a) + coherent = 1": "a statement is not a number",
    "claim k > 0 for k in 3..1": "the loop is empty",
    "claim k > 0 for k in [1, 9]": "{1, 9} or 1..9",
    "claim k > 0 for k in 1...3": "1..9",
    "claim 1 in [2, 0]": "wrong order",
    "claim lower(a = 0": "never closed",
    "claim lower(a]) = 0": "closes no bracket",
    "claim lower(a) =": "ends too early",
    "claim Lemma: coherent": "A label goes in quotes",
    'claim "Lemma: coherent': "double quotes",
    "let a = 1": "already declared on line 1",
    "let f": "NAME = VALUE",
    "let e = 1\nclaim 2e-1 = 1": "2*e - 1",
    "model m = 3": "a model is needed",
    "model m:": "an indented block",
    "model m:\n    assume P(a) = 1\n  assume P(b) = 0": "matches no open block",
    "model m:\n    assume P(a) = 1\n\tassume P(b) = 0": "matches no open block",
    "model m:\n    assume P(a) = 1\nclaim m.coherent\n    assume P(b) = 0": "matches no open block",
    "model m:\n    impossible a": "'impossible'",
    "claim model.__class__ = 1": "has no '__class__'",
    "outcomes d, e": "already declared",
    "assume P(a) >= 0": "nothing to check",
}
OTHERS = {
    "claim lower([1, 2]) = 1": "declare the outcomes first",
    "outcomes a, b, a": "listed twice",
    "outcomes 1..6\nassume P(1) >= 0": "Write {1}",
    "outcomes 1..6\nclaim lower({7}) = 0": "not an outcome",
    "variable X in 1..2\nlet f = [1, 2]\nvariable Y in 1..2": "after line 2 has made a list",
    DOORS + "claim lower(car = 4) = 0": "car never takes the value 4",
    DOORS + "claim lower(car in {1, 4}) = 0": "car never takes the value 4",
    DOORS + "claim lower(car = 1 or 2) = 0": "X in {1, 2}",
    DOORS + "claim lower(car = 1 + opened = 2) = 0": "needs parentheses",
    DOORS + "claim lower(car >= 2 + opened >= 3) = 0": "needs parentheses",
    DOORS + "claim lower(2*car = 1) = 0": "needs parentheses",
    DOORS + "claim lower(car = opened - 1/2) = 0": "needs parentheses",
    DOORS + "claim desirable(car = opened - 1)": "needs parentheses",
    DOORS + "assume desirable(car = 3 - 1)": "needs parentheses",
    DOORS + "claim car = 1 or car != 1": "two readings",
    COINS + "assume desirable(X[1] = X[2] - 3/4)": "needs parentheses",
    COINS + "claim lower(X[1] = h - 1/3) = 0": "needs parentheses",
    COINS + "claim lower(X[1]) = 0": "(X[1] = h)",
    COINS + "claim lower(h) = 0": "which variable",
    COINS + "claim lower(X[1] < t) = 0": "labels have no order",
    COINS + "claim lower(X[3] = h) = 0": "only X[1] to X[2]",
}
LIMITS = {
    "claim 10^10^10 > 0": "100,000 digits",
    "claim 1e100001 > 0": "100,000 digits",
    "claim 10^60000 * 10^60000 > 0": "100,000 digits",
    "claim factorial(10^9) > binomial(10^9, 10^8)": "100,000 digits",
    "claim binomial(10^9, 10^8) > 0": "100,000 digits",
    "claim product(10^9999 for k in 1..1000) > 0": "100,000 digits",
    ABC + "let f = a*10^60000\nlet g = f*f": "100,000 digits",
    "claim " + "(" * 201 + "1" + ")" * 201 + " = 1": "200 deep",
    "claim " + "-" * 5000 + "1 = 1": "200 deep",
    "claim " + "not " * 201 + "1 = 1": "200 deep",
    "claim " + "1^" * 300 + "1 = 1": "200 deep",
    "let f(x) = f(x)\nclaim f(1) = 1": "200 deep",
    "variable X[1..10^9] in {h, t}": "1,000,000",
    "outcomes 0..10^7": "10,000,000",
    "claim k > 0 for k in 1..10^100": "1,000,000 times",
    "claim j > 0 for k in 1..10^4 for j in 1..10^4": "1,000,000 times",
}


@pytest.mark.parametrize(
    ("text", "cause"), [*((ABC + text, cause) for text, cause in ON_OUTCOMES.items()), *OTHERS.items()]
)
def test_the_error_names_the_line_and_the_cause(text, cause):
    error = refusal(text)
    assert cause in error.cause
    assert str(error).startswith(f"f.claims:{text.count(chr(10)) + 1}: ")


def test_a_named_gamble_of_the_wrong_length_is_refused_where_it_is_declared():
    error = refusal(ABC + "let f = [1, 2]\nclaim lower(2*f) = 2")
    assert (error.line, error.cause) == (2, "the gamble has 2 values, but the space has 3 outcomes. Line 3 uses it")


@pytest.mark.parametrize("assumption", ["lower(a) <= 1/2", "upper(a) >= 1/2", "lower(a) >= upper(b)"])
def test_what_is_no_assessment_needs_always_claims(assumption):
    error = refusal(f"{ABC}assume {assumption}\nclaim coherent")
    assert (error.line, "every claim is an 'always' claim" in error.cause) == (2, True)


@pytest.mark.parametrize(("text", "cause"), LIMITS.items(), ids=[text[:40] for text in LIMITS])
def test_a_limit(text, cause):
    error = refusal(text)
    assert isinstance(error, LimitError)
    assert cause in error.cause

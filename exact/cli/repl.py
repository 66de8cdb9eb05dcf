"""``exact repl`` and ``%load_ext exact``: a Python prompt with the names loaded and exact literals."""

from __future__ import annotations

import ast
import code
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any, cast

import exact
from exact.cli.literals import ExactLiterals
from exact.cli.typed_claims import TypedFile, claims_cell
from exact.core.tables import label, listed
from exact.errors import ExactError, InputError
from exact.formats.display.progress import showing_progress
from exact.numbers.literals import Literal
from exact.numbers.rationals import Exact, text

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_FRACTIONS = (Fraction, Exact, Literal)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="a claim file whose model and names to start with")
    parser.add_argument("--floats", action="store_true", help="leave 1/3 and 0.1 as Python's floats")
    parser.add_argument("--plain", action="store_true", help="use Python's own prompt, even if IPython is installed")


def run(arguments: Namespace) -> int:
    literals = ExactLiterals(enabled=not arguments.floats)
    declared = _declared(arguments.file) if arguments.file else {}
    banner = _banner(literals) + "\nLines of a claim file, such as outcomes, assume, let and claim, may be typed too."
    if arguments.file:
        banner += f"\nFrom {label(arguments.file)}: {listed(map(label, declared), len(declared), most=30)}"
    file = TypedFile(arguments.file and arguments.file.absolute())
    declared |= {"save_claims": file.save}
    if arguments.plain or not sys.stdin.isatty() or not find_spec("IPython"):
        return _Console(_names(literals) | declared, literals, file).run(banner)
    from IPython.terminal.ipapp import TerminalIPythonApp

    application = TerminalIPythonApp.instance()
    application.initialize(["--no-banner", "--no-confirm-exit"])  # type: ignore[no-untyped-call]
    shell: Any = application.shell
    _loaded[shell] = _install(shell, literals)
    shell.push(declared)
    shell.input_transformers_cleanup.append(lambda lines: file.as_python("".join(lines)).splitlines(keepends=True))
    print(banner)
    application.start()  # type: ignore[no-untyped-call]
    return 0


def _declared(path: Path) -> dict[str, object]:
    from exact.language import names_of

    return names_of(path)


def _banner(literals: ExactLiterals) -> str:
    return f"exact {exact.__version__}. Its names are loaded: try help(Model).\n{_state(literals)}"


def _state(literals: ExactLiterals) -> str:
    if literals.enabled:
        return "In code that you type, 1/3 and 0.1 keep their exact values. exact_literals(False) turns that off."
    return "1/3 and 0.1 are floats. exact_literals(True) keeps their exact values in code that you type."


def _names(literals: ExactLiterals) -> dict[str, object]:
    def exact_literals(on: bool) -> None:
        """Choose whether ``1/3`` and ``0.1`` keep their exact values or are plain floats, from the next input on."""
        if not isinstance(on, bool):
            raise InputError("write exact_literals(True) or exact_literals(False)")
        literals.enabled = on
        print(_state(literals))

    public = {name: getattr(exact, name) for names in exact.topics().values() for name in names}
    return public | {"exact": exact, "Fraction": Fraction, "exact_literals": exact_literals}


class _Console(code.InteractiveConsole):
    """Python's own prompt. From a pipe it prints no banner and no prompts, and an error sets the exit status."""

    def __init__(self, names: dict[str, object], literals: ExactLiterals, file: TypedFile) -> None:
        self.names = {"__name__": "__main__", **names}
        super().__init__(self.names)
        self.literals, self.file, self.source, self.failed = literals, file, "", False

    def run(self, banner: str) -> int:
        if sys.stdin.isatty():
            with suppress(ImportError):  # Windows has no readline
                import readline
                import rlcompleter

                readline.set_completer(rlcompleter.Completer(self.names).complete)
                readline.parse_and_bind("tab: complete")
            self.interact(banner, "")
            return 0
        for line in sys.stdin:
            self.push(line.rstrip("\r\n"))
        if self.push(""):
            raise InputError("the input ends in the middle of a statement")
        return 2 if self.failed else 0

    def runsource(self, source: str, filename: str = "<input>", symbol: str = "single") -> bool:
        self.source = self.file.as_python(source)
        return super().runsource(self.source, filename, symbol)

    def runcode(self, compiled: CodeType) -> None:
        """Run the source again compiled, this time with exact literals."""
        self.literals.read([self.source])
        if (tree := ast.parse(self.source)).body:
            rewritten = self.literals.visit(ast.Interactive(tree.body))
            compiled = compile(rewritten, compiled.co_filename, "single", dont_inherit=True)
        previous, sys.displayhook = sys.displayhook, self._display
        try:
            with showing_progress():
                super().runcode(compiled)
        finally:
            sys.displayhook = previous

    def _display(self, value: object) -> None:
        if value is not None:
            print(_shown(value))
            self.names["_"] = value

    def showtraceback(self) -> None:
        self.failed = True
        if isinstance(error := sys.exception(), BrokenPipeError) and not sys.stdout.isatty():
            raise error  # the reader has gone, so the command ends
        if isinstance(error, ExactError | KeyboardInterrupt):
            self.write(_one_line(error) + "\n")
        else:
            super().showtraceback()

    def showsyntaxerror(self, filename: str | None = None, **options: str) -> None:
        self.failed = True
        super().showsyntaxerror(filename, **options)


def _shown(value: object) -> str:
    if type(value) in _FRACTIONS:
        return text(cast("Fraction", value))
    return _page(value) if type(value) is str else repr(value)


def _page(written: str) -> str:
    """Text of several lines, such as a proof, as it reads. Any other string in quotes."""
    return "\n".join(map(label, written.split("\n"))) if "\n" in written.strip() else repr(written)


def _one_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if isinstance(error, ExactError) else "Interrupted"


_loaded: dict[InteractiveShell, ExitStack] = {}


def load_extension(shell: InteractiveShell) -> None:
    """Load the names into an IPython shell, but for those that the user has defined, and make literals exact."""
    if shell not in _loaded:
        literals = ExactLiterals()
        _loaded[shell] = _install(shell, literals)
        print(_banner(literals))


def unload_extension(shell: InteractiveShell) -> None:
    """Undo all that loading did, except that the names stay."""
    if shell in _loaded:
        _loaded.pop(shell).close()


def _install(shell: Any, literals: ExactLiterals) -> ExitStack:
    undo, cell = ExitStack(), ExitStack()
    names = _names(literals)
    shell.push({name: names[name] for name in names if name not in shell.user_ns or name == "exact_literals"}, False)
    for hooks, hook in ((shell.input_transformers_post, literals.read), (shell.ast_transformers, literals)):
        hooks.append(hook)
        undo.callback(hooks.remove, hook)

    for event, callback in (
        ("pre_execute", lambda: cell.enter_context(showing_progress())),
        ("post_execute", cell.close),
    ):
        shell.events.register(event, callback)
        undo.callback(shell.events.unregister, event, callback)
    undo.callback(cell.close)

    shell.register_magic_function(claims_cell, "cell", "claims")
    undo.callback(shell.magics_manager.magics["cell"].pop, "claims")

    plain = shell.display_formatter.formatters["text/plain"]
    for kind in _FRACTIONS:
        plain.for_type(kind, lambda number, printer, _: printer.text(text(number)))
        undo.callback(plain.pop, kind)
    quoted = plain.for_type(str, lambda s, printer, _: printer.text(_page(s) if len(printer.stack) == 1 else repr(s)))
    undo.callback(plain.for_type, str, quoted)

    if not shell.custom_exceptions:  # a shell has room for one handler
        shell.set_custom_exc((ExactError, KeyboardInterrupt), _without_traceback)
        undo.callback(setattr, shell, "custom_exceptions", ())
    return undo


def _without_traceback(shell: Any, kind: type, error: BaseException, *_: object, **__: object) -> None:
    shell._showtraceback(kind, error, [_one_line(error)])

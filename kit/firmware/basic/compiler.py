"""From a statement's bytes to steps for a stack machine, which can stop after any of them."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import lark

from kit.firmware.basic.errors import GrammarError, missing

FOLDER = Path(__file__).parent
SHARED_MODULES = "control", "variables", "functions"
STATEMENTS_CACHED = 4096
NAMED_BY_KEYWORD = "command", "function", "operator"
_SYMBOLS = {
    "OR": "OR",
    "AND": "AND",
    "COMPARE": "< > <= >= <>",
    "EQUALS": "=",
    "ADD": "+ -",
    "MULTIPLY": "* /",
    "POWER": "^",
    "_OPEN": "(",
    "_CLOSE": ")",
    "_COMMA": ",",
    "_SEMICOLON": ";",
    "_HASH": "#",
    "_END_OF_STATEMENT": ":",
    "GOTO": "GOTO",
    "GOSUB": "GOSUB",
}
_SPELLINGS = str.maketrans(
    {"$": "_string", "(": "", "+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
    | {"^": "power", "=": "equal", "<": "less", ">": "greater", "π": "pi"}
)


class Word(NamedTuple):
    """A token, as a dialect's lexer finds it."""

    terminal: str
    value: Any
    start: int


def terminals(plain: str, **others: str) -> dict[str, str]:
    """Map each keyword or symbol to its terminal. A `plain` keyword has a terminal of its own."""
    groups = [*_SYMBOLS.items(), *others.items(), *((f"_{word}", word) for word in plain.split())]
    return {word: terminal for terminal, words in groups for word in words.split()}


class Step(NamedTuple):
    """Pops `arguments` values and pushes `function`'s result, or else pushes `constant`."""

    function: Callable[..., Any] | None
    arguments: int = 0
    types: Sequence[tuple[int, type]] = ()  # of those arguments that must be numbers or strings
    constant: Any = None


class Code(NamedTuple):
    steps: Sequence[Step]
    length: int  # how much of the text it was compiled from
    cycles: int


@dataclass(eq=False)
class Compiler:
    package: str  # the dialect's package, which has its grammar and its modules
    modules: Sequence[str]  # their functions carry out the rules, and override the shared ones
    lexer: Callable[[bytes], Iterator[Word]]
    rules: Sequence[str]  # the rules at which a parse may start
    open_ended: Sequence[str]  # the statements that another may follow with no colon
    # A statement costs each of its bytes, digits and steps. A step that has no entry costs as its
    # kind. They are a least-squares fit to loops timed on the real ROM, so only sums are right.
    cycles: Mapping[str, int]

    def __post_init__(self) -> None:
        self.compile = lru_cache(STATEMENTS_CACHED)(self._compile)

    def _compile(self, text: bytes, rule: str) -> Code:
        """Compile as much of `text` as fits `rule`.

        A `rule` that is not in the grammar names a function, which is given the whole text.
        """
        if rule not in self.rules:
            steps = Step(None, constant=text), self._step(rule, 1)
            return Code(steps, len(text), self.cost([rule]))
        tree, after = self._parse(text, rule)
        is_ended = after.terminal == "_END_OF_STATEMENT" or tree.data in self.open_ended
        if rule == "statement" and not is_ended:
            raise _parse_error(after)
        named = self._steps(tree)
        digits = len(re.findall(rb"[0-9]", text[: after.start]))
        parts = [rule, *(name for name, _ in named), *["digit"] * digits, *["byte"] * after.start]
        return Code([step for _, step in named], after.start, self.cost(parts))

    def cost(self, parts: Iterable[str]) -> int:
        return sum(self.cycles.get(name, self.cycles[_kind(name)]) for name in parts)

    def _parse(self, text: bytes, rule: str) -> tuple[lark.Tree[Any], Word]:
        parser = self._lark.parse_interactive("", rule)
        after = Word("_END_OF_STATEMENT", None, len(text))
        for word in self.lexer(text):
            try:
                parser.feed_token(lark.Token(word.terminal, word.value))
            except lark.UnexpectedToken:
                after = word
                break
        try:
            return parser.feed_token(lark.Token("$END", "")), after
        except lark.UnexpectedToken as error:
            raise _parse_error(after, error.expected) from None

    def _steps(self, tree: lark.Tree[Any]) -> list[tuple[str, Step]]:
        """Flatten a tree into named steps, with children before their parents."""
        steps: list[tuple[str, Step]] = []
        waiting: list[Any] = [tree]
        while waiting:
            node = waiting.pop()
            if isinstance(node, lark.Tree):
                name, children = _name_and_children(node)
                steps.append((name, self._step(name, len(children))))
                waiting += children
            else:
                value = None if node is None else node.value
                steps.append(("constant", Step(None, constant=value)))
        return steps[::-1]

    def _step(self, name: str, count: int) -> Step:
        function = self.functions.get(name)
        if function is None:
            raise missing(name.partition("_")[2].replace("_string", "$").upper())
        return Step(function, count, _types(function, count))

    @cached_property
    def functions(self) -> dict[str, Callable[..., Any]]:
        names = [*SHARED_MODULES, *(f"{self.package}.{each}" for each in self.modules)]
        modules = [import_module(f"{__package__}.{name}") for name in names]
        return {name: each for module in modules for name, each in vars(module).items()}

    @cached_property
    def _lark(self) -> lark.Lark:
        """Lark keeps its tables beside Python's compiled files, if it can write there."""
        paths = FOLDER / "expressions.lark", FOLDER / self.package / "grammar.lark"
        text = "".join(path.read_text(encoding="utf-8") for path in paths)
        tables = FOLDER / "__pycache__" / f"{self.package}.tables"
        with suppress(OSError):
            tables.parent.mkdir(exist_ok=True)
        return lark.Lark(
            text, parser="lalr", lexer="basic", start=list(self.rules), cache=str(tables)
        )


def _kind(name: str) -> str:
    kind = name.partition("_")[0]
    return kind if kind in NAMED_BY_KEYWORD else "other"


def _name_and_children(tree: lark.Tree[Any]) -> tuple[str, list[Any]]:
    children: list[Any] = list(tree.children)
    name = str(tree.data)
    if name in NAMED_BY_KEYWORD:
        keyword = children.pop(name == "operator")
        name += "_" + keyword.value.lower().translate(_SPELLINGS)
    return name, children


@cache
def _types(function: Callable[..., Any], count: int) -> Sequence[tuple[int, type]]:
    """A function's signature says how many arguments a keyword takes, and of which types."""
    signature = inspect.signature(function)
    try:
        signature.bind(None, *range(count))
    except TypeError:
        raise GrammarError("syntax") from None
    types = [each.annotation for each in signature.parameters.values()][1:]
    types += types[-1:] * count
    plain = (int if each == int | None else each for each in types[:count])
    return [(index, each) for index, each in enumerate(plain) if each in (int, float, bytes)]


def _parse_error(word: Word, expected: Collection[str] = ()) -> Exception:
    if word.terminal == "MISSING":
        return missing(word.value)
    if word.terminal == "UNKNOWN" and word.value == '"':
        return GrammarError("no closing quote")
    if "_CLOSE" in expected:
        return GrammarError("no closing bracket")
    return GrammarError("no equals" if "EQUALS" in expected else "syntax")

"""Makes random programs by walking a dialect's own grammar.lark. See README.md."""

import random
from collections import defaultdict
from functools import cache
from importlib.resources import files
from math import inf
from typing import ClassVar

import lark


class Rules:
    """A grammar as lark has compiled it, with each `?`, `*` and `|` spelt out as alternatives."""

    def __init__(self, text, starts):
        parser = lark.Lark(text, parser="lalr", start=list(starts))
        self.patterns = {terminal.name: terminal.pattern for terminal in parser.terminals}
        self.alternatives = defaultdict(list)
        for rule in parser.rules:
            self.alternatives[str(rule.origin.name)].append(rule)
        self.fewest_tokens = defaultdict(lambda: inf, dict.fromkeys(self.patterns, 1))
        for _ in self.alternatives:
            for name, rules in self.alternatives.items():
                self.fewest_tokens[name] = min(map(self.length, rules))

    def length(self, rule):
        return sum(self.fewest_tokens[symbol.name] for symbol in rule.expansion)


@cache
def rules_of(dialect, starts):
    grammar = files(f"beamkit_asm.dialects.{dialect}") / "grammar.lark"
    return Rules(grammar.read_text("utf-8"), starts)


class Generator:
    """A subclass gives what its grammar cannot: terminals, context and blocks."""

    dialect: str
    starts: tuple[str, ...]  # the grammar's start rules
    # For a terminal, its spellings with spaces between. One that is a plain string needs none.
    spellings: ClassVar = {}
    # How likely an alternative is, against 1 for the others. The key is its alias, or the name of
    # its rule if it has none and is not the shortest.
    weights: ClassVar = {}
    # For each known difference, words from its row in the manual, and a pattern that matches
    # our error or the program's text.
    differences: ClassVar = {}
    separator = " "  # between tokens
    length = 6  # in statements
    layout = None  # the name of a linker's configuration, which is among `files`
    flags: ClassVar = {}

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.rules = rules_of(self.dialect, self.starts)
        self.nesting = 0
        self.sources = ["main.asm"]

    def statement(self):
        """A line, or a whole block."""
        raise NotImplementedError

    def files(self, statements):
        """The text of each file, by name, for a program of these statements."""
        raise NotImplementedError

    def bytes_of(self, program):
        """What corresponds to the native tool's file."""
        return program.binary

    def walk(self, name):
        """Text for a rule or a terminal. A method called `make_NAME` takes the grammar's place."""
        if method := getattr(self, f"make_{name.lower()}{'_token' * name.isupper()}", None):
            return method()
        if name in self.spellings:
            return self.pick(self.spellings[name])
        if pattern := self.rules.patterns.get(name):
            assert pattern.type == "str", f"the terminal {name} needs its spellings"
            return pattern.value
        return self.derive(name)

    def derive(self, name):
        """Text for one of a rule's alternatives. A method `make_ALIAS` takes the place of one."""
        rules = self.rules.alternatives[name]
        (rule,) = self.random.choices(rules, [self._weight(name, each) for each in rules])
        grows = self._grows(name, rule)
        self.nesting += grows
        if rule.alias and hasattr(self, f"make_{rule.alias}"):
            parts = [self.walk(str(rule.alias))]
        else:
            parts = [self.walk(str(symbol.name)) for symbol in rule.expansion]
        self.nesting -= grows
        return self.separator.join(filter(None, parts))

    def _grows(self, name, rule):
        return self.rules.length(rule) > self.rules.fewest_tokens[name]

    def _weight(self, name, rule):
        """Long alternatives are rarer within each other, so that every walk ends."""
        if not self._grows(name, rule):
            return self.weights.get(rule.alias, 1)
        return self.weights.get(rule.alias or name, 1) * 0.6**self.nesting

    def pick(self, choices):
        return self.random.choice(choices.split() if isinstance(choices, str) else choices)

    def chance(self, probability):
        return self.random.random() < probability

    def several(self, make, most, separator="\n"):
        return separator.join(make() for _ in range(self.random.randint(1, most)))

"""How a statement fails."""

from kit.errors import RunError


class BasicError(Exception):
    """An error that the real BASIC reports too, and that a program may trap."""

    def __init__(self, number: int, text: str, reason: str = "") -> None:
        super().__init__(number, text, reason)
        self.number, self.text, self.reason = number, text, reason


class GrammarError(Exception):
    """A statement does not parse. The argument is a key of the dialect's table of errors."""


def missing(name: str) -> RunError:
    return RunError(f"the built-in BASIC does not have {name}; boot your own ROMs with --rom")

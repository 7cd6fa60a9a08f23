"""How a statement fails."""

from kit.errors import RunError


class BasicError(Exception):
    """One that the real BASIC reports too, and that a program may trap."""

    def __init__(self, number: int, text: str, reason: str = "") -> None:
        super().__init__(number, text, reason)
        self.number, self.text, self.reason = number, text, reason


class GrammarError(Exception):
    """A statement makes no sense. Its argument names the cause, as a dialect's errors do."""


def missing(name: str) -> RunError:
    return RunError(f"the built-in BASIC does not have {name}; boot your own ROMs with --rom")

"""The little that must be known of a shell's language, to run one command apart from its script."""

import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import dropwhile

_VARIABLE = r"\$(?:[A-Za-z_]\w*|[\d@*]|\{[^{}`(=?]+\})"
_TOKEN = re.compile(rf"""\\.|['"]|{_VARIABLE}""", re.DOTALL)
_PREFIX = re.compile(r"[A-Za-z_]\w*=|(?:command|env|exec|nice|time|wine)$")
_NEEDS_BASH = re.compile(r"\[\[|<\(|<<<|&>|\$'|\{[^{} ]*(?:,|\.\.)[^{} ]*\}|\becho +-n?e|\\x\w\w")
_REDIRECTION = re.compile(r"""(?<![2<])(>>?) *("[^"]*"|'[^']*'|[^\s&;|)]+)""")


def _variables(text: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each variable that the shell expands, and whether it is within double quotes."""
    quote = ""
    for token in _TOKEN.finditer(text):
        if token[0] in ("'", '"') and quote in ("", token[0]):
            quote = "" if quote else token[0]
        elif token[0][0] == "$" and quote != "'":
            yield token, bool(quote)


def variables_in(text: str) -> list[str]:
    return list(dict.fromkeys(token[0] for token, _ in _variables(text)))


def with_values(text: str, values: Mapping[str, str]) -> str:
    """Substitutes variables, with escapes so that no value becomes code. Globs still work."""
    for token, is_quoted in reversed(list(_variables(text))):
        if (value := values.get(token[0])) is None:
            continue
        if is_quoted:
            value = re.sub(r'[$`"\\]', r"\\\g<0>", value)
        else:
            value = " ".join(
                re.sub(r"[^\w./*?=:,+@%-]", r"\\\g<0>", word) for word in value.split()
            )
        text = text[: token.start()] + value + text[token.end() :]
    return text


def words_of(text: str) -> list[str]:
    with suppress(ValueError):
        lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        return list(lexer)
    return text.split()


def from_program(text: str) -> list[str]:
    """A command's words, without any assignments or `env` and its like before the program."""
    return list(dropwhile(_PREFIX.match, words_of(text)))


def program_of(text: str) -> str:
    return next(iter(from_program(text)), "")


def with_stand_in(text: str) -> str:
    return f"kit stand-in -- {shlex.quote(text)}"


def is_piped(first: str, second: str, script: str) -> bool:
    """Whether a script joins two of its commands with a `|`."""
    end, start = (re.escape(words[0]) for words in (first.split()[::-1], second.split()))
    return bool(re.search(rf"{end.lstrip('0123456789')}[\s\\]*\|[\s\\]*{start}", script))


def is_substituted(inner: str, outer: str) -> bool:
    """Whether one command is run by a `$(...)`, `<(...)` or backquotes in another."""
    start = re.escape(inner.split()[0])
    return bool(re.search(rf"(?s)(?:[$<]\(|`).*{start}", outer))


def redirection_of(text: str) -> tuple[str, bool] | None:
    """The file that gets a command's standard output, and whether that is added to."""
    found = _REDIRECTION.findall(text)
    return (words_of(found[-1][1])[0], found[-1][0] == ">>") if found else None


def needs_bash(text: str) -> bool:
    return bool(_NEEDS_BASH.search(text))


def in_sequence(first: str, second: str) -> str:
    """As `make` runs two lines: each in a shell of its own, until one fails."""
    return " && ".join(
        f"({text}\n)"
        if re.search(r"#|<<", text)
        else f"({text})"
        if _needs_subshell(text)
        else text
        for text in (first, second)
    )


def _needs_subshell(text: str) -> bool:
    bare = re.sub(r"\([^()]*\)", "", text)
    return bool(re.search(r"[;\n]|\|\||\b(?:cd|exit|export)\b", bare))

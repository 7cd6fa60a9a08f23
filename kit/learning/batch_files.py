"""Translates a simple Windows batch file into a shell script, as many projects have only that."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from beamkit_asm.files import Files
from kit.errors import UsageError
from kit.learning.tool_calls import tool_named

SUFFIXES = ".bat", ".cmd"

# Remarks, labels, what is done after an error, and the removal of old outputs.
_IGNORED_LINE = re.compile(
    r"(?i)\)?$|:|rem\b|if\s+(?:not\s+)?(?:errorlevel|.?%errorlevel%)[^(]*$|if\s+exist\s+\S+\s+del\b"
)
_IGNORED_COMMAND = re.compile(
    r"(?i)(?:pause|cls|title|color|setlocal|endlocal|start|timeout|mode)\b|echo(?![^>]*>)"
)
_REDIRECTION = r"[12]?>&[12]|[12]?>>?|<|\|"
_TOKEN = re.compile(rf'&&?|\|\||{_REDIRECTION}|(?:"[^"]*"|[^\s"<>|&])+')
_JOINTS = {"&": "\n", "&&": " && ", "||": " || "}
_ON_ERROR = re.compile(r"(?i)if\s+(?:errorlevel\s+[1-9]|.?%errorlevel%.?\s*(?:neq|gtr|geq)).*\($")
_SET = re.compile(r'(?i)set\s+"?(\w+)=(.*?)"?$')
_COMMANDS = {
    "del": "rm -f",
    "erase": "rm -f",
    "md": "mkdir -p",
    "mkdir": "mkdir -p",
    "move": "mv",
    "ren": "mv",
    "copy": "cp",
    "type": "cat",
    "py": "python3",
    **{name: name for name in ("cd", "pushd", "popd", "echo")},
}


def as_shell(path: Path, arguments: Sequence[str]) -> str:
    variables = {str(number): word for number, word in enumerate(arguments, 1)}
    variables |= {"~dp0": "./", "cd": "."}
    script = [f"cd {shlex.quote(str(path.parent))}"]
    for number, line in _lines_that_run(path):
        if re.match(r"(?i)(?:if|for|call)\b", line):
            fault = f"kit init cannot follow a batch file's '{line.split()[0]}'"
            remedy = "name the build's command, as in: kit init -- mads game.asm -o:game.xex"
            raise UsageError(f"{path}:{number}: {fault}; {remedy}")
        line = _with_values(line, variables)
        if found := _SET.match(line):
            variables[found[1].lower()] = found[2]
        else:
            script.append(_commands(line))
    return "\n".join(script)


def _lines_that_run(path: Path) -> Iterator[tuple[int, str]]:
    """With their numbers, for a build in which nothing fails."""
    skip_to = ""
    for number, written in enumerate(Files().read_text(path).lines, 1):
        line = written.strip().lstrip("@").strip("\x1a")  # DOS editors end a file with Ctrl-Z
        if skip_to:
            skip_to = "" if line.lower().split()[:1] == [skip_to] else skip_to
        elif _ON_ERROR.match(line):
            skip_to = ")"
        elif jump := re.match(r"(?i)goto\b[\s:]*(\S*)", line):
            skip_to = f":{jump[1].lower()}"
        elif re.match(r"(?i)exit\b", line):
            return
        elif not _IGNORED_LINE.match(line):
            yield number, line


def _with_values(line: str, variables: dict[str, str]) -> str:
    pattern = r"%(~dp0|\d)|%(\w+)%"
    return re.sub(pattern, lambda found: variables.get((found[1] or found[2]).lower(), ""), line)


def _commands(line: str) -> str:
    """A line may hold several, joined by `&`, `&&` or `||`."""
    script, joint = "", ""
    for is_joint, group in groupby(_TOKEN.findall(line.replace("\\", "/")), _JOINTS.__contains__):
        tokens = list(group)
        if is_joint:
            joint = _JOINTS[tokens[0]]
        elif not _IGNORED_COMMAND.match(" ".join(tokens)):
            script += joint * bool(script) + _command(*tokens)
    return script


def _command(program: str, *tokens: str) -> str:
    words = [word.replace('"', "") for word in tokens]
    if program.lower() in _COMMANDS and program.lower() != "echo":
        words = [word for word in words if not re.fullmatch("/[A-Za-z]", word)]
    if program.lower() == "copy" and "+" in "".join(words):
        program, words = "type", [*" ".join(words[:-1]).replace("+", " ").split(), ">", words[-1]]
    quoted = ["/dev/null" if word.lower() == "nul" else _quoted(word) for word in words]
    program = program.replace('"', "")
    name = tool_named(program) or _COMMANDS.get(program.lower())
    if name is None:  # its .exe is for Windows, but the same tool may be installed here
        is_script = program.lower().endswith(".py")
        name = f"python3 {_quoted(program)}" if is_script else _quoted(Path(program).stem.lower())
    return " ".join([name, *quoted])


def _quoted(word: str) -> str:
    return word if re.fullmatch(rf"[\w./*?:=,+-]+|{_REDIRECTION}", word) else shlex.quote(word)

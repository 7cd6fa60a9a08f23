"""Translates a simple Windows batch file into a shell script, as many projects have only that."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath

from beamkit_asm.files import Files
from kit.errors import UsageError
from kit.learning.tool_calls import tool_named

SUFFIXES = ".bat", ".cmd"
# These touch only Windows' console.
CONSOLE_COMMANDS = """chcp chcp.com cls color doskey mode mode.com pause prompt timeout timeout.exe
    title ver""".split()

# Remarks, labels, what is done after an error, and the removal of old outputs.
_IGNORED_LINE = re.compile(
    r"(?i)\)?$|:|rem\b|if\s+(?:not\s+)?(?:errorlevel|.?%errorlevel%)[^(]*$|if\s+exist\s+\S+\s+del\b"
)
_IGNORED_COMMAND = re.compile(
    rf"(?i)@?(?:(?:{'|'.join(CONSOLE_COMMANDS)}|setlocal|endlocal|start)(?![\w./-])|echo(?![^>]*>))"
)
_REDIRECTION = r"[12]?>&[12]|[12]?>>?|<|\|"
_TOKEN = re.compile(rf'&&?|\|\||{_REDIRECTION}|(?:"[^"]*"|[^\s"<>|&])+')
_JOINTS = {"&": "\n", "&&": " && ", "||": " || "}
_ON_ERROR = re.compile(r"(?i)if\s+(?:errorlevel\s+[1-9]|.?%errorlevel%.?\s*(?:neq|gtr|geq)).*\($")
_OPERAND = r'"[^"]*"|[^\s"=]+'
_IF = re.compile(
    rf"(?i)if\s+(?P<any_case>/i\s+)?(?P<not>not\s+)?(?:defined\s+(?P<name>\w+)|"
    rf"exist\s+(?P<file>{_OPERAND})|(?P<left>{_OPERAND})\s*==\s*(?P<right>{_OPERAND}))\s+(?P<then>.+)"
)
_CONTROL = re.compile(r"(?i)(?:if|for|call|goto|exit|set)\b|\(")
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
    for number, line in _lines_that_run(path, variables):
        test = _IF.match(line)
        if found := _SET.match(line):
            variables[found[1].lower()] = found[2]
        elif test and test["file"] and not _CONTROL.match(test["then"]):
            file = _quoted(test["file"].replace('"', "").replace("\\", "/"))
            negation, then = "! " * bool(test["not"]), _commands(test["then"]) or ":"
            script.append(f"if [ {negation}-e {file} ]; then {then}; fi")
        elif word := re.match(r"(?i)(?:if|for|call)\b", line):
            fault = f"kit init cannot follow this batch file's '{word[0]}'"
            remedy = "name the build's command, as in: kit init -- mads game.asm -o:game.xex"
            raise UsageError(f"{path}:{number}: {fault}; {remedy}")
        else:
            script.append(_commands(line))
    return "\n".join(script)


def _lines_that_run(path: Path, variables: dict[str, str]) -> Iterator[tuple[int, str]]:
    """With their numbers, for a build in which nothing fails. The caller updates `variables`."""
    label, depth = "", 0  # to skip to, and of the brackets that are being skipped
    for number, written in enumerate(Files().read_text(path).lines, 1):
        line = written.strip().lstrip("@").strip("\x1a")  # DOS editors end a file with Ctrl-Z
        if label:
            label = "" if line.lower().split()[:1] == [label] else label
        elif depth:
            depth -= line.startswith(")")
            depth += bool(depth) and line.endswith("(")
        elif _ON_ERROR.match(line) or re.fullmatch(r"(?i)\)\s*else\s*\(", line):
            depth = 1
        elif not _IGNORED_LINE.match(line):
            line = _with_values(line, variables)
            if (test := _IF.match(line)) and _can_be_decided(test):
                is_true, is_block = _holds(test, variables), test["then"] == "("
                depth = int(is_block and not is_true)
                line = test["then"] if is_true and not is_block else ""
            if jump := re.match(r"(?i)goto\b[\s:]*(\S*)", line):
                label = f":{jump[1].lower()}"
            elif re.match(r"(?i)exit\b", line):
                return
            elif line:
                yield number, line


def _can_be_decided(test: re.Match[str]) -> bool:
    """Whether a file exists is known only as the build runs."""
    return not test["file"] and (test["then"] == "(" or not test["then"].startswith("("))


def _holds(test: re.Match[str], variables: dict[str, str]) -> bool:
    if test["name"]:
        is_true = bool(variables.get(test["name"].lower()))
    else:
        fold = str.lower if test["any_case"] else str
        is_true = fold(test["left"]) == fold(test["right"])
    return is_true != bool(test["not"])


def _with_values(line: str, variables: dict[str, str]) -> str:
    def value_of(found: re.Match[str]) -> str:
        value = variables.get((found["name"] or found["argument"] or "~dp0").lower(), "")
        return _parts_of(value, found["parts"].lower()) if value and found["parts"] else value

    pattern = r"(?i)%~dp0|%(?:~(?P<parts>[dpnxf]*))?(?P<argument>\d)|%(?P<name>\w+)%"
    return re.sub(pattern, value_of, line)


def _parts_of(name: str, letters: str) -> str:
    """As in `%~n1`: p is a file's folder, n its name, x its extension, and f all three."""
    path = PurePosixPath(name.replace("\\", "/"))
    parts = {"p": f"{path.parent}/", "n": path.stem, "x": path.suffix}
    return "".join(part for letter, part in parts.items() if {letter, "f"} & set(letters))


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

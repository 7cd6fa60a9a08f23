"""Looks for what lies behind a failed build's errors, which often only say what is missing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from beamkit_asm.diagnostics import Diagnostic, count, first_few
from kit.learning import batch_files, shell_text
from kit.learning.recorder import Recorder
from kit.learning.timeline import Node

_MOST_NAMED = 3
_LINES_SHOWN = 8  # of what one command printed
_UNREAD_FILE = re.compile(r"cannot read (?:'([^']+)'|([^:\n]+):)")
_SUBMODULE = re.compile(r'(?m)^\s*path\s*=\s*"?(.+?)"?\s*$')
# These make no asset, and a script may well expect them to fail.
_HARMLESS = {
    *"[ [[ (( -v case cmp diff echo false for grep hash let mkdir printf read".split(),
    *"return rm rmdir test type which".split(),
    *batch_files.CONSOLE_COMMANDS,
}


def failed_commands(recorder: Recorder) -> list[Node]:
    return _innermost([node for node in _commands(recorder) if node.has_failed])


def commands_at_fault(recorder: Recorder, errors: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The commands that failed, or did not make a file that `errors` say is missing.

    Of those that run one program with the same result, only the first is shown.
    """
    found = _UNREAD_FILE.findall("\n".join(map(str, errors)))
    names = dict.fromkeys((quoted or plain).replace("\\", "/") for quoted, plain in found)
    made = {PurePosixPath(name).name for name in recorder.whole.written}
    missing = [name for name in names if PurePosixPath(name).name not in made]
    unmade = {
        node: [name for name in missing if _names(node, name)] for node in _commands(recorder)
    }
    alike: dict[object, list[Node]] = {}
    for node in _innermost([node for node in unmade if node.has_failed or unmade[node]]):
        alike.setdefault((shell_text.program_of(node.text), node.has_failed), []).append(node)
    faults = []
    for first, *others in alike.values():
        what = "failed" if first.has_failed else f"did not make {unmade[first][0]}"
        also = f" (and {count(len(others), 'more command')} like it)" if others else ""
        message = recorder.scratch.for_user(f"`{first.text}` {what}{also}")
        faults.append(Diagnostic("error", message, None, _shortened(recorder, first.printed)))
    return faults


def empty_submodules() -> Iterator[Diagnostic]:
    """`git clone` leaves these empty unless it is told otherwise."""
    listing = Path(".gitmodules")
    names = _SUBMODULE.findall(listing.read_text("utf-8", "replace")) if listing.is_file() else []
    if empty := [name for name in names if not any(Path(name).glob("*"))]:
        folders = first_few(empty, _MOST_NAMED)
        fault = f"submodules {folders} are" if empty[1:] else f"submodule {folders} is"
        remedy = "type `git submodule update --init --recursive`"
        yield Diagnostic("note", f"the git {fault} empty, which may be the cause; {remedy}", None)


def _commands(recorder: Recorder) -> list[Node]:
    """All but the assemblers, whose failures are known, and the rules that are left out."""
    return [
        node
        for node in recorder.nodes[1:]
        if not (node.has_tool or node.has_emulator)
        if not any(each.is_forgiven for each in node.with_ancestors())
        if shell_text.program_of(node.text) not in _HARMLESS
    ]


def _innermost(nodes: Sequence[Node]) -> list[Node]:
    outer = {each for node in nodes if node.parent for each in node.parent.with_ancestors()}
    return [node for node in nodes if node not in outer]


def _names(node: Node, file: str) -> bool:
    """The name may be in two parts, as in `$(basename ship.png .png).2bpp`."""
    path = PurePosixPath(file)
    has_stem = re.search(rf"(?<![\w-]){re.escape(path.stem)}(?![\w-])", node.text)
    is_target = node.is_recipe and PurePosixPath(node.target).name == path.name
    return is_target or bool(has_stem and path.suffix in node.text)


def _shortened(recorder: Recorder, printed: bytes) -> str:
    """A usage message is told by its start, and a traceback by its end."""
    lines = recorder.scratch.for_user(printed.decode(errors="replace")).strip().splitlines()
    if len(lines) > _LINES_SHOWN:
        lines[_LINES_SHOWN // 2 : -_LINES_SHOWN // 2] = ["..."]
    return "\n".join(lines)

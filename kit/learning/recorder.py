"""Answers each request from `trace.bash`, and records what each command read and wrote."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from kit.learning import emulators, shell_text, tool_calls
from kit.learning.actions import Action
from kit.learning.assembler_calls import AssemblerCalls, Reply
from kit.learning.forced_rules import ForcedRules
from kit.learning.scratch import Changes, Scratch
from kit.learning.timeline import FOR_MAKE, Entry, Node, actions_in
from kit.learning.tracer import Request
from kit.project.step_process import search_path
from kit.project.steps import relative

# Variables that shells, `make` and the tracer set for themselves.
_INTERNAL_VARIABLES = re.compile(
    r"KIT_INIT_.*|MAKE.*|MFLAGS|BASH_ENV|PYTHONDONTWRITE.*|SHELL|SHLVL|(OLD)?PWD|_"
)

OnCommand = Callable[[str], object]


class Recorder:
    def __init__(self, scratch: Scratch, temporary: Path, on_command: OnCommand) -> None:
        self.scratch, self.temporary, self.on_command = scratch, temporary, on_command
        self.assemblies, self.rules = AssemblerCalls(scratch), ForcedRules(scratch)
        self.whole = Changes()  # of the build from start to end
        self.nodes = [Node("")]
        self._running = self.nodes[0]
        self._last_in_shell: dict[str, Node] = {}
        self._timeline: list[Entry] = []
        self._bytes_printed = 0

    def answer(self, request: Request) -> str:
        """Gives the shell code that the asking shell is to run."""
        node = self.nodes[int(request.environment["KIT_INIT_NODE"])]
        handlers = {
            "recipe": self._recipe,
            "finished": self._finished,
            "command": self._command,
            "values": self._values,
            "tool": self._tool,
            "emulator": self._emulator,
        }
        return handlers[request.kind](request, node)

    def call_alone(self, command: Sequence[str]) -> int:
        """A build that is one call of a tool needs no shell."""
        request = Request("tool", self.scratch.folder, os.environ, command)
        reply = self._run_tool(request, self.nodes[0])
        (self.temporary / "build.log").write_bytes(reply.printed + reply.errors)
        return reply.status

    def _collect_changes(self, next_to_run: Node) -> Changes:
        """Puts the files touched since the last look down to the command that was running."""
        changes = self.scratch.changes()
        self._timeline.append((self._running, changes))
        self.whole.add(changes)
        self.rules.note(changes)
        self.collect_printing()
        self._running = next_to_run
        return changes

    def collect_printing(self) -> None:
        """Puts what is new in the build's log down to the command that was running."""
        with suppress(FileNotFoundError), (self.temporary / "build.log").open("rb") as log:
            log.seek(self._bytes_printed)
            printed = log.read()
            self._bytes_printed += len(printed)
            for node in self._running.with_ancestors():
                if not node.has_tool:
                    node.printed += printed

    def _new_node(self, request: Request, parent: Node, text: str) -> Node:
        variables = {
            name: value
            for name, value in self._environment(request).items()
            if name != "TMPDIR"
            and value != (search_path() if name == "PATH" else os.environ.get(name))
        }
        folder = self.scratch.name_of(request.folder)
        self.on_command(text)
        self.nodes.append(Node(text, parent, folder, variables, parent.target, text))
        return self.nodes[-1]

    def _environment(self, request: Request) -> dict[str, str]:
        found = {
            k: v for k, v in request.environment.items() if not _INTERNAL_VARIABLES.fullmatch(k)
        }
        return found | {"PATH": found.get("PATH", "").replace(f"{self.temporary}/bin:", "")}

    def _recipe(self, request: Request, parent: Node) -> str:
        target, prerequisites, text = request.fields
        node = self._new_node(request, parent, text.replace("\\\n", " ").strip())
        node.target, node.is_recipe = target and self.scratch.name_of(request.folder / target), True
        if self._running is not parent or not self._timeline or not self._last_was_rule():
            self._collect_changes(node)
        names = [self.scratch.name_of(request.folder / name) for name in prerequisites.split()]
        if self.rules.is_by_product(node.target, names):
            return "exit 0"
        self.rules.start(node.target, names)
        self._running = node
        self._timeline.append((node, Changes(set(filter(self._is_input, names)))))
        return f"export KIT_INIT_NODE={len(self.nodes) - 1}"

    def _is_input(self, prerequisite: str) -> bool:
        return not FOR_MAKE.search(prerequisite) and (self.scratch.folder / prerequisite).is_file()

    def _last_was_rule(self) -> bool:
        """If so, there is no need to scan the files, since `make` touches none between rules."""
        last = self._timeline[-1]
        return not isinstance(last, Action) and bool(last[0].target)

    def _finished(self, request: Request, node: Node) -> str:
        self._collect_changes(node.parent or node)
        status = int(request.fields[0])
        node.has_failed = status != 0
        node.is_forgiven = (
            node.has_failed and not node.has_tool and self.rules.may_fail(node.target)
        )
        return f"__kit_status={0 if node.is_forgiven else status}"

    def _command(self, request: Request, parent: Node) -> str:
        shell, process, depth, status, file, line, text = request.fields
        last = self._last_in_shell.get(shell)
        if last and int(depth) > last.depth and shell_text.is_substituted(text, last.written_as):
            return self._reply_for(last, text, request)
        node = self._new_node(request, parent, text)
        # A script's name is from where it started, which may not be where it is now.
        node.script = self.scratch.name_of(self.scratch.folder / parent.folder / file)
        node.depth, self._last_in_shell[shell] = int(depth), node
        if last and shell_text.is_piped(last.written_as, text, self._text_of(node.script) or line):
            last.text, last.written_as = f"{last.text} | {text}", text
            self.nodes[-1] = self._last_in_shell[shell] = node = last
        elif last or not parent.is_recipe:
            self._collect_changes(node)
        self._follow_output(node, last, process)
        if last:
            # Bash tells of a function's call twice, each time with the status from before it.
            last.has_failed = status != "0" and last is not node and last.written_as != text
        self._running = node
        return self._reply_for(node, text, request)

    def _follow_output(self, node: Node, last: Node | None, process: str) -> None:
        """In `{ a; b; } > file`, the file is in neither command's text. Linux shows it."""
        with suppress(OSError):
            path = Path(f"/proc/{process}/fd/8").readlink()
            node.prints_to = (
                self.scratch.name_of(path) if path.is_relative_to(self.scratch.folder) else ""
            )
        is_inherited = node.parent is not None and node.prints_to in node.parent.text
        if node.prints_to and not is_inherited and not shell_text.redirection_of(node.text):
            is_first = last is None or last.prints_to != node.prints_to
            name = relative(Path(node.prints_to), Path(node.folder))
            node.redirection = (
                node.redirection or f" {'>' if is_first else '>>'} {shlex.quote(name)}"
            )
            if is_first and not isinstance(opening := self._timeline[-1], Action):
                opening[1].written.discard(node.prints_to)
                opening[1].read.discard(node.prints_to)
                self._timeline.append((node, Changes(written={node.prints_to})))

    def _text_of(self, script: str) -> str:
        with suppress(OSError):
            return (self.scratch.project / script).read_text("latin-1")
        return ""

    def _reply_for(self, node: Node, text: str, request: Request) -> str:
        """If the command has variables, asks the shell for their values before it is run."""
        number = len(self.nodes) - 1 - self.nodes[::-1].index(node)
        names = shell_text.variables_in(text)
        if not names:
            return f"KIT_INIT_NODE={number}; {self._interception(request, node, text)}"
        quoted = " ".join(f'{shlex.quote(name)} "{_safe_expansion(name)}"' for name in names)
        code = f"__kit_tell values {shlex.quote(text)} {quoted}"
        return f"KIT_INIT_NODE={number}; __kit_expansions={shlex.quote(code)}"

    def _values(self, request: Request, node: Node) -> str:
        written, *pairs = request.fields
        values = {
            name: value
            for name, value in zip(pairs[::2], pairs[1::2], strict=True)
            if os.environ.get(name.strip("${}")) != value
        }
        text = shell_text.with_values(written, values)
        node.text = text.join(node.text.rsplit(written, 1))
        return self._interception(
            request, node, shell_text.with_values(text, _of_environment(text))
        )

    @property
    def has_skipped_emulator(self) -> bool:
        return self.nodes[0].has_emulator

    def _emulator(self, request: Request, node: Node) -> str:
        for each in node.with_ancestors():
            each.has_emulator = True
        return "__kit_skips=1"

    def _interception(self, request: Request, node: Node, text: str) -> str:
        """Shell code that skips an emulator, or replaces a tool or script called by its path."""
        if emulators.is_started_by(text):
            return self._emulator(request, node)
        program = shell_text.program_of(text)
        if not re.fullmatch(r"[\w./+@-]+", program):
            return ""
        if shell_text.words_of(text)[0] == "wine" and tool_calls.tool_named(program):
            return 'function wine { __kit_tool "$@"; }'
        if tool_calls.tool_named(program):
            return f'function {program} {{ __kit_tool {program} "$@"; }}'
        script = self.scratch.project / self.scratch.name_of(request.folder / program)
        with suppress(OSError), script.open("rb") as file:
            if "/" in program and re.match(rb"#! ?/(?:usr/)?bin/(?:da)?sh\s", file.read(32)):
                return f'function {program} {{ __kit_script {program} "$@"; }}'
        return ""

    def _tool(self, request: Request, node: Node) -> str:
        reply = self._run_tool(request, node)
        stem = self.temporary / f"reply{len(self._timeline)}"
        stem.with_suffix(".1").write_bytes(reply.printed)
        stem.with_suffix(".2").write_bytes(reply.errors)
        code = f"cat {shlex.quote(str(stem))}.1; " * bool(reply.printed)
        code += f"cat {shlex.quote(str(stem))}.2 >&2; " * bool(reply.errors)
        return f"{code}__kit_status={reply.status}"

    def _run_tool(self, request: Request, node: Node) -> Reply:
        program, *words = request.fields
        self._collect_changes(node)
        environment = self._environment(request)
        name = str(request.folder / program) if "/" in program else program
        native = shutil.which(name, path=environment["PATH"])
        tool = tool_calls.tool_named(program) or program
        reply, action = self.assemblies.serve(
            tool, [native] if native else [], words, request.folder, environment
        )
        for each in node.with_ancestors():
            each.has_tool |= bool(action) or not {"--version", "-V"} & set(words)
        if action:
            self._note_printing(action, node, request.folder)
            self._timeline.append(action)
            self.whole.add(action.changes)
        self.rules.note_tool(node.target)
        return reply

    def _note_printing(self, action: Action, node: Node, folder: Path) -> None:
        """The shell writes the file that a tool's output goes to, but that is the tool's work."""
        redirection = shell_text.redirection_of(node.text)
        if redirection and action.stage and tool_calls.tool_named(shell_text.program_of(node.text)):
            name = self.scratch.name_of(folder / redirection[0])
            action.changes.written.add(name)
            action.stage["printed"] = name
            if redirection[1] or "|" in node.text or re.search(r" -(v|dd?)\b", node.text):
                action.by_products.add(name)

    def actions(self) -> list[Action]:
        """The build's actions, in order. Call this once the build has ended."""
        self._collect_changes(self.nodes[0])
        self.rules.finish()
        return actions_in(self._timeline, self.scratch, self.rules.left_out)


def _safe_expansion(name: str) -> str:
    """Shell code for a variable's value, that works after `set -u` and keeps "$@" one word."""
    plain = re.fullmatch(r"\$\{?(\w+|[@*])\}?", name)
    return (f"${{{plain[1]}-}}" if plain else name).replace("@", "*")


def _of_environment(text: str) -> dict[str, str]:
    return {name: os.environ.get(name.strip("${}"), "") for name in shell_text.variables_in(text)}

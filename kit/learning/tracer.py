"""Runs a build under bash, whose `trace.bash` asks before each command what to do."""

import os
import secrets
import shlex
import shutil
import socket
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.errors import KitError
from kit.learning import emulators, forced_rules
from kit.learning.tool_calls import TOOLS
from kit.project.exit_signals import tidied_by
from kit.project.step_process import search_path, stop

TRACE = Path(__file__).with_name("trace.bash")
TEMPORARY_FILES = ".kit-temporary"  # in the copy, since commands may pass files through it
WAIT_SECONDS = 0.02  # between looks at whether the build has ended


class Request(NamedTuple):
    kind: str
    folder: Path
    environment: Mapping[str, str]
    fields: Sequence[str]


def run(line: str, folder: Path, temporary: Path, answer: Callable[[Request], str]) -> int:
    """`answer` gives code for the shell that asked. What the build prints goes to `build.log`."""
    bash = shutil.which("bash")
    if bash is None:
        raise KitError(
            "following a Makefile or a script needs bash. Install it, or name the assembler's "
            "own command, as in: kit init -- mads game.asm -o:game.xex"
        )
    token = secrets.token_hex(16)  # since any user of this computer can reach the port
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        (temporary / "build.log").open("ab") as log,
    ):
        server.settimeout(WAIT_SECONDS)
        own = {"KIT_INIT_TOKEN": token, "KIT_INIT_PORT": str(server.getsockname()[1])}
        rules = ""
        if folder.is_relative_to(temporary):  # so that `make` shows even what is up to date
            (folder / TEMPORARY_FILES).mkdir(exist_ok=True)
            own |= {"MAKEFLAGS": "B", "TMPDIR": str(folder / TEMPORARY_FILES)}
            rules = forced_rules.against_catch_all(folder)
        process = subprocess.Popen(
            [bash, "-c", line],
            cwd=folder,
            env={**os.environ, **_environment(bash, temporary, rules), **own, "PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        with tidied_by(lambda: stop(process)):
            while process.poll() is None:
                with suppress(TimeoutError, ConnectionError):
                    _serve(server.accept()[0], token, answer)
    return process.returncode


def _environment(bash: str, temporary: Path, rules: str) -> dict[str, str]:
    """Programs other than bash find the tools, and a shell that is followed, on the PATH."""
    folder = temporary / "bin"
    folder.mkdir()
    scripts = {
        **{tool: f'__kit_tool {tool} "$@"' for tool in TOOLS},
        **dict.fromkeys(emulators.NAMES, "__kit_tell emulator"),
        "sh": '__kit_script "$@"',
        "make-shell": '__kit_recipe "$@"',
    }
    for name, line in scripts.items():
        untraced = f"KIT_INIT_UNTRACED=1 exec {shlex.quote(bash)} -c {shlex.quote(line)} {name}"
        (folder / name).write_text(f'#!/bin/sh\n{untraced} "$@"\n')
        (folder / name).chmod(0o700)
    makefile = temporary / "trace.mk"
    makefile.write_text(
        f"override SHELL := {folder / 'make-shell'}\n"
        "export KIT_INIT_TARGET = $@\nexport KIT_INIT_PREREQUISITES = $^\n"
        f".NOTPARALLEL:\nMAKEFILE_LIST :=\n{rules}"
    )
    return {
        "PATH": f"{folder}{os.pathsep}{search_path()}",
        "BASH_ENV": str(TRACE),
        "MAKEFILES": str(makefile),
        "KIT_INIT_NODE": "0",
        "KIT_INIT_FOLDER": str(temporary),
        "KIT_INIT_TOOLS": " ".join(TOOLS),
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def _serve(connection: socket.socket, token: str, answer: Callable[[Request], str]) -> None:
    with connection:
        connection.settimeout(10)
        fields = _fields_from(connection)
        if next(fields, None) != token:
            return
        kind, folder, count, *rest = islice(fields, int(next(fields)))
        environment = dict(each.split("=", 1) for each in rest[: int(count)])
        reply = answer(Request(kind, Path(folder), environment, rest[int(count) :]))
        connection.sendall(os.fsencode(reply) + b"\0")


def _fields_from(connection: socket.socket) -> Iterator[str]:
    unfinished = b""
    while data := connection.recv(1 << 16):
        *fields, unfinished = (unfinished + data).split(b"\0")
        yield from map(os.fsdecode, fields)

"""The `kit` command. Each subcommand imports what it needs, so that none waits for the rest."""

import gc
import os
import signal
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import cast

import click

from beamkit_asm.errors import KitError
from kit.cli.process import leave
from kit.errors import UsageError, diagnostics_of

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130
COMMANDS = (
    "build",
    "cycles",
    "dap",
    "init",
    "lsp",
    "new",
    "run",
    "samples",
    "slack",
    "stand-in",
    "sweep",
    "watch",
)


class _Commands(click.Group):
    """Each is the `command` of the module that has its name, which loads when it is asked for."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"kit.cli.{cmd_name.replace('-', '_')}"
        return import_module(module).command if cmd_name in COMMANDS else None


@click.group(
    cls=_Commands,
    commands=dict.fromkeys(COMMANDS),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="beamkit")
def command() -> None:
    """Assemble, run and time 8-bit code in a cycle-exact emulator.

    \b
      kit run elite-split --screenshot split.png   see it work
      kit new demo --machine gb                    start a project
      kit init                                     adopt the project in this folder
    """


def main() -> None:
    # Importing and compiling make many objects and little garbage, so collecting only slows them.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts one for each core
    # The compiler's callbacks could swallow a KeyboardInterrupt. Outputs are replaced whole, so
    # leaving at once loses nothing.
    signal.signal(signal.SIGINT, lambda number, frame: leave(INTERRUPTED))
    # A name may not fit the stream's encoding, which for a pipe on Windows is an 8-bit one.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="replace")
    try:
        command(prog_name="kit")
    except KitError as error:
        from kit import console

        console.show_diagnostics(diagnostics_of(error))
        leave(WRONG_USAGE if isinstance(error, UsageError) else FAILED)
    except OSError as error:  # such as a full disk behind standard output
        click.echo(f"error: {error}", err=True)
        leave(FAILED)
    except SystemExit as finished:  # click has flushed all that it wrote
        leave(int(finished.code or 0))

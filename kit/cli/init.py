"""`kit init`."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from kit import platforms
from kit.errors import UsageError
from kit.project import kit_toml

if TYPE_CHECKING:
    from kit.learning.learn import Outcome


@click.command("init", context_settings={"allow_interspersed_args": False})
@click.option("--machine", metavar="NAME", help="The machine, if the kit guesses wrong.")
@click.option(
    "-o", "--output", metavar="FILE", help="The program to keep, if the build makes several."
)
@click.option("--force", is_flag=True, help="Replace an existing kit.toml.")
@click.argument("words", nargs=-1, metavar="[-- COMMAND]")
def command(words: tuple[str, ...], machine: str | None, output: str | None, force: bool) -> None:
    """Write kit.toml for the existing project in this folder.

    \b
      kit init
      kit init -- ./build.sh
      kit init -- mads game.asm -o:game.xex

    The kit runs your build in a copy of the folder, and writes settings that do the same. The
    assemblers need not be installed. COMMAND is what you type to build. Without it, the kit looks
    in this folder for the first of:

    \b
      1. a Makefile
      2. a script called build or make, ending in .sh, .bat or .cmd
      3. the only shell, batch or Python script that calls an assembler
    """
    from kit import console
    from kit.learning import build_command
    from kit.learning.learn import learn

    if Path(kit_toml.FILE_NAME).exists() and not force:
        raise UsageError("this folder has a kit.toml already; --force replaces it")
    words = words or tuple(build_command.usual())
    # So that a build which puts in the time gives the same bytes both times.
    os.environ.setdefault("SOURCE_DATE_EPOCH", str(int(time.time())))
    console.echo(f"Following `{' '.join(words)}`, in a copy of this folder.", "dim", stderr=True)
    with console.activity() as show:
        outcome = learn(words, output, machine and platforms.by_name(machine).name, show)
    plan = outcome.plan
    ending = _unfinished(outcome)
    if not ending:
        machine = plan.settings["machine"]
        console.echo(f"Wrote kit.toml for the machine '{machine}', with {plan.size}.")
    console.show_diagnostics(outcome.report)
    for remark in plan.remarks:
        console.echo(remark, "yellow", stderr=bool(ending))
    if ending:
        raise KitError(f"kit.toml is written, but {ending}")
    if outcome.stood_in_for:
        missing = ", ".join(outcome.stood_in_for)
        console.echo(f"Built {plan.product or 'it'}. The kit stood in for {missing}.")
    else:
        console.echo(
            f"Built {plan.product or 'it'}, with the same bytes as the project's own build."
        )
    if outcome.warnings:
        console.echo(f"`kit build` shows its {count(outcome.warnings, 'warning')}.", "yellow")
    console.echo("Now try `kit watch`.")


def _unfinished(outcome: "Outcome") -> str:
    """What is still wrong and what to do about it, or nothing."""
    if outcome.errors or outcome.doubt:
        fault = outcome.doubt or "the project does not build yet"
        return f"{fault}; mend the cause above, and run `kit init --force`"
    return outcome.difference and (
        f"{outcome.plan.product} differs from what the project's own build made "
        f"({outcome.difference}), which is to be expected only if the build puts in the time or "
        "random numbers"
    )

"""`kit new`."""

from pathlib import Path

import click

from beamkit_asm.errors import KitError
from kit.errors import UsageError
from kit.project import samples, starters

DEFAULT_SAMPLE = "elite-split"


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--machine", metavar="NAME", help="Write the smallest program for this machine.")
@click.option(
    "--from", "sample", metavar="SAMPLE", help=f"Copy this sample. Default: {DEFAULT_SAMPLE}."
)
def command(folder: Path, machine: str | None, sample: str | None) -> None:
    """Start a project, with source, kit.toml and tests.

    \b
      kit new demo --machine gb
      kit new demo --from atari-dli
    """
    if machine is not None and sample is not None:
        raise UsageError("give either --machine or --from, since each sample has its own machine")
    try:
        if machine is None:
            paths = samples.copy(DEFAULT_SAMPLE if sample is None else sample, folder)
        else:
            paths = starters.write(machine, folder)
    except OSError as error:
        raise KitError(f"cannot write {error.filename}: {error.strerror}") from None
    names = ", ".join(str(path.relative_to(folder)) for path in paths)
    click.echo(f"Made {folder}: {names}\nIn that folder, try `kit watch` and `pytest`.")

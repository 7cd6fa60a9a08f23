"""`kit new`."""

from pathlib import Path

import click

from beamkit_asm.errors import KitError
from kit.project import samples


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "sample", default="elite-split", show_default=True, metavar="SAMPLE")
def command(folder: Path, sample: str) -> None:
    """Start a project, with source, kit.toml and tests, as a copy of a sample."""
    try:
        names = ", ".join(path.name for path in samples.copy(sample, folder))
    except OSError as error:
        raise KitError(f"cannot write {error.filename}: {error.strerror}") from None
    click.echo(f"Made {folder}: {names}\nIn that folder, try `kit watch` and `pytest`.")

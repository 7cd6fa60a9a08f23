"""`kit samples`."""

import click

from kit.project import samples


@click.command("samples")
def command() -> None:
    """List the sample programs, which any command takes by name."""
    for name in samples.folders():
        click.echo(f"{click.style(name, bold=True)}  {samples.summary(name)}")

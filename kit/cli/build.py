"""`kit build`."""

from pathlib import Path
from typing import Any

import click

from beamkit_asm.diagnostics import count
from kit.cli.options import FILE, TargetCommand, build_options, disc_options, options_of
from kit.errors import UsageError
from kit.project import outputs
from kit.project.pipeline import build


@click.command("build", cls=TargetCommand)
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="The file to write. Its extension chooses the format: .ssd, .dsd, .xex, .gb, .gbc, .prg, "
    ".bin, or .lst for Atari BASIC's DATA lines.",
)
@click.option("--listing", type=FILE, help="Write the source with addresses, bytes and cycles.")
@click.option(
    "--symbols",
    type=FILE,
    help="Write the labels, in VICE's format for .lbl or .vs, and otherwise in the dialect's own.",
)
@build_options
@disc_options
def command(
    targets: tuple[str, ...],
    output: Path | None,
    listing: Path | None,
    symbols: Path | None,
    **given: Any,
) -> None:
    """Assemble, and write a disc, cartridge or program.

    \b
      kit build -o game.ssd --listing game.lst

    With no output named here or in kit.toml, BeebAsm source writes the files that it SAVEs. Other
    dialects write an image that is named after the first source file.
    """
    built = build(targets, options_of(given), is_trial=False)
    if built.project.is_basic and not (output or built.project.steps):
        raise UsageError("BASIC needs no build: `kit run` runs it, and -o FILE writes its image")
    if built.project.is_image and not (built.project.steps or built.project.is_basic):
        raise UsageError(f"{built.project.sources[0]} is an image already; `kit run` runs it")
    products = outputs.of_build(built, output=output, listing=listing, symbols=symbols)
    if "printed" not in built.project.products:
        click.echo(outputs.printed_by(built, symbols), nl=False)
    if built.program.warnings:
        from kit import console

        console.show_diagnostics(built.program.warnings)
    made = built.project.sources if built.project.is_image and not built.project.is_basic else []
    outputs.write_build({path: products[path] for path in products if path not in made}, built)
    products |= {path: built.image() for path in made}
    for path, data in products.items():
        click.echo(f"Wrote {click.format_filename(path)}, {count(len(data), 'byte')}")
    if not products:
        click.echo("The source assembles, but saves no file. Name an output with -o.")

"""`kit stand-in`."""

import click


@click.command("stand-in", context_settings={"allow_interspersed_args": False})
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND")
def command(words: tuple[str, ...]) -> None:
    """Run a build with the kit in place of a missing assembler.

    \b
      kit stand-in -- make

    kit init puts this command in kit.toml when it has to keep your whole build as one step.
    """
    from kit.learning.traced_build import stand_in

    click.echo(stand_in(words), nl=False)

"""`kit lsp`."""

import gc

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # which some editors add
def command() -> None:
    """Run the language server for an editor.

    The editor starts this, and speaks the Language Server Protocol on standard input and output.
    """
    from kit.lsp import protocol

    gc.freeze()
    protocol.serve()

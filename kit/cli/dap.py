"""`kit dap`."""

import gc
import os

import click


@click.command("dap")
def command() -> None:
    """Be an editor's debugger, on standard input and output."""
    from kit.dap.adapter import Adapter
    from kit.dap.connection import Connection

    # A scene may print, and a step may read. Neither must reach the editor's streams.
    connection = Connection(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.freeze()
    gc.enable()
    Adapter(connection).serve()

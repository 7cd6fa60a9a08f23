"""`kit dap`."""

import gc
import os
import signal

import click


@click.command("dap")
def command() -> None:
    """Be an editor's debugger, on standard input and output."""
    from kit.dap.adapter import Adapter
    from kit.dap.connection import Connection
    from kit.streams import private_streams

    connection = Connection(*private_streams())
    signal.signal(signal.SIGINT, lambda number, frame: os._exit(0))  # as Neovim ends an adapter
    gc.freeze()
    gc.enable()
    Adapter(connection).serve()

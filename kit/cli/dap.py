"""`kit dap`."""

import signal

import click

from kit.cli.process import collect_garbage_from_now, leave


@click.command("dap")
def command() -> None:
    """Run the debugger for an editor.

    The editor starts this, and speaks the Debug Adapter Protocol on standard input and output.
    """
    from kit.dap.adapter import Adapter
    from kit.dap.connection import Connection
    from kit.streams import private_streams

    connection = Connection(*private_streams())
    signal.signal(signal.SIGINT, lambda number, frame: leave(0))  # as Neovim ends an adapter
    collect_garbage_from_now()
    Adapter(connection).serve()

"""Keeps a protocol on the standard streams safe from a scene that prints, or a step that reads."""

import os
from io import BufferedReader, BufferedWriter


def private_streams() -> tuple[BufferedReader, BufferedWriter]:
    """Take standard input and output. Other code then reads nothing, and prints to stderr."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams

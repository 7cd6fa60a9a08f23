"""The Model B with what Acorn's own ROMs need: sockets, a disc drive and the analogue converter.

It is compiled separately, so that these do not slow the machine that has the built-in system.
"""

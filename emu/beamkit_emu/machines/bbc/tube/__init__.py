"""A Model B with the 6502 Second Processor. Acorn calls the two the host and the parasite.

Each is a whole `System`, with its own clock, memory and log. The parasite's state is a field of the
host's.
"""

"""Finds which source is at each address of a running machine, and which line led to a crash."""

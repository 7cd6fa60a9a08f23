"""Bytes to frames and events. All of the compiled code is here."""

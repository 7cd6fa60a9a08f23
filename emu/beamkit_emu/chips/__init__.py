"""Chips: plain state and functions, named as in the data sheets. None knows a machine."""

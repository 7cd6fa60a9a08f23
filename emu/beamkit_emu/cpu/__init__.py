"""Processors. Each drives a bus that its machine supplies."""

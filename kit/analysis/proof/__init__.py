"""Proves a handler in time, by comparing its slack with the worst that the source allows."""

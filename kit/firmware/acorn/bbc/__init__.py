"""The Model B's own part of the operating system."""

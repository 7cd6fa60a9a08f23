"""The Master 128's own part of the operating system."""

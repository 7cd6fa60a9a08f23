"""The Electron's own part of the operating system."""

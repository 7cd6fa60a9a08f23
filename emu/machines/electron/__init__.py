"""The Acorn Electron."""

"""Firmware that is the user's own ROM images, given with `--rom`."""

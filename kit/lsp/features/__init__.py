"""A module for each thing that an editor can ask for. Most are answered from a `View`."""

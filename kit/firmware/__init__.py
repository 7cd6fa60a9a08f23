"""The built-in operating systems, and the loop that runs a machine and serves their calls."""

"""`Machine`, with the ways to run it and to read and change its state."""

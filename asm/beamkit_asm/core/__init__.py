"""What the dialects share. It is a library that the statement loop of each one calls."""

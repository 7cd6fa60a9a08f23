"""The questions that may be asked of a run. Each is answered by running it again."""

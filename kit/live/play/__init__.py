"""The machine that the user plays: its controls, its recorded keys, and replays of those."""

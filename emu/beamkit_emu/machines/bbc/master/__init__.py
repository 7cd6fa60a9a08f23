"""The BBC Master 128: the Model B's board with a 65C12, 96 KiB more RAM and a new I/O map."""

"""The best and worst cycles of an activation, worked out without running it."""

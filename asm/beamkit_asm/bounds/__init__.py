"""Static bounds: the best and worst cycles of a routine, worked out without running it.

The method is abstract interpretation. Each register, flag and variable holds the set of values that
it may have, paths are merged where they meet, and loops are unrolled. Start at `analysis.py`.
"""

"""What watches a run: the log, the checks for hazards, and whose code the CPU is in.

None of it can change what the machine does.
"""

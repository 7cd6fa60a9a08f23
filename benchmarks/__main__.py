import sys

from benchmarks import bbc, cpu, loop

GROUPS = {"cpu": cpu, "bbc": bbc, "loop": loop}

for name in sys.argv[1:] or GROUPS:
    for result in GROUPS[name].results():
        print(result, flush=True)

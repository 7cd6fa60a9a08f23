"""The analyses of a run, such as timing, hazards and costs. Each one replays the run."""

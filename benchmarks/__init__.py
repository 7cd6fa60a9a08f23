"""Speed and memory against their targets. Run `python -m benchmarks` from the checkout."""

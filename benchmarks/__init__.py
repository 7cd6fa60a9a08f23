"""Speed and memory, beside other tools'. Run `python -m benchmarks` from the checkout."""

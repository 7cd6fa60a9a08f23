"""The loop of `kit watch` and its terminal output. The live page is in `kit.live`."""

"""The `machine` fixture, the assertions, and running a user's tests for sweeps and `kit watch`."""

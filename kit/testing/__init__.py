"""Running a user's tests from inside the kit, for sweeps and for `kit watch`."""

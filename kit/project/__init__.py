"""A project: its settings, its build, and the files that the build writes."""

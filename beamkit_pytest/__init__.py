"""The pytest plugin. It loads in every project, so it is outside `kit`, a name that some use."""

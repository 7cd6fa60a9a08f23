"""The page that `kit watch` serves: the running machine, its source, its report and a debugger."""

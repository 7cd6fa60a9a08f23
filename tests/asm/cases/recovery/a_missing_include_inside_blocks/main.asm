; The blocks that are open when the build stops are not said to be unclosed.
start
if 1
    include outer.inc       ; note: included
endif

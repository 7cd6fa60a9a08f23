"""`kit dap`: the debugger of the live page, for an editor that speaks the Debug Adapter Protocol."""

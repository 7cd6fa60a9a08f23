"""`kit dap`: the live page's debugger, over the Debug Adapter Protocol."""

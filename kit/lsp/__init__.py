"""`kit lsp`: errors, names, cycles and handlers' figures, for an editor."""

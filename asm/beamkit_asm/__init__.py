"""Source text to bytes, symbols and a source map."""

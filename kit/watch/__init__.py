"""`kit watch`, apart from its live page."""

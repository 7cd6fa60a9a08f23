"""Turns any machine's event log into timed activations, by following a shadow call stack."""

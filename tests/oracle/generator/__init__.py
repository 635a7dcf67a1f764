"""Draws random scripts for `wily test`."""

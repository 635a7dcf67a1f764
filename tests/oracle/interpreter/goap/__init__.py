"""GOAP domains."""

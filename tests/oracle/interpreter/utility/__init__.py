"""Utility sets."""

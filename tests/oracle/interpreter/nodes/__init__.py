"""Behaviour-tree nodes. A decorator is a node that wraps another."""

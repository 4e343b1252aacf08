"""Turns what users hand over into a checked config and a frozen context."""

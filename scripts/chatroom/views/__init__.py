"""Everything derived from a debate for people to read."""

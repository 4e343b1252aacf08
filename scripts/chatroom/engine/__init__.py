"""The pure core: what a debate is, and its rules. Nothing here calls a model or writes a file."""

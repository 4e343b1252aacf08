"""Sources of replies."""

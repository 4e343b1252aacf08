"""Look-ups that need no model: outside services, the library and memory."""

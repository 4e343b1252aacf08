"""The loops that answer due tasks: live, from a host, or in batches."""

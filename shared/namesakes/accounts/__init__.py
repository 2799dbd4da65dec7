"""What became of each record: filed, skipped or rejected, and counted once."""

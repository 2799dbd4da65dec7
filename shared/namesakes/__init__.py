"""Tell apart people who share a name."""

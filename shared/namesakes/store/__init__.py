"""The database, which is the only durable state."""

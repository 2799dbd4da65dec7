"""Thin shells over the library: Kafka agents, the command line and the HTTP API."""

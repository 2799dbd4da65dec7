"""Answers about the stored people. Reading never checks the fingerprint."""

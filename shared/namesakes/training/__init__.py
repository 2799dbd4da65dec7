"""Fit the scorer on labelled names."""

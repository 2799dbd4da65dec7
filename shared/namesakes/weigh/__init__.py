"""The second stage: from units to a weighted vector."""

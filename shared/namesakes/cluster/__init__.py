"""The third stage: from the vectors of one name to its people."""

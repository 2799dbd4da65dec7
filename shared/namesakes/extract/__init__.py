"""The first stage: from a page to its units, under each of its names."""

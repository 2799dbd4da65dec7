"""Score clusterings against labelled pages."""

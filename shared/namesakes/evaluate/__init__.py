"""Score methods against labelled pages, and fit the content model on them."""

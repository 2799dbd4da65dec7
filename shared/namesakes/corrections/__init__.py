"""What users say about the clusters. It is kept apart from the machine's results, and outlives them."""

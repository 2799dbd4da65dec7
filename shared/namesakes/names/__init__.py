"""Person names: their identity, their mentions in a text, and the watchlist."""

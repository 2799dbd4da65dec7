"""Wikipedia's concepts, or a user's own: the dictionary, how it is built, and who bears a name."""

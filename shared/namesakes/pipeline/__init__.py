"""The three stages bound to a database, for the agents and for a local run alike."""

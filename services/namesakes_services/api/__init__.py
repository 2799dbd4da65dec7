"""The HTTP API and the web page, both thin shells over the library."""

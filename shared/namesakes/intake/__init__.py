"""What crawlers send, read into pages."""

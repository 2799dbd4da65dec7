"""The only ways in which stored pages are deleted: on request, and by age."""

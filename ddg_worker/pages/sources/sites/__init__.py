"""One file for each site that has a better way to its content than the plain request."""

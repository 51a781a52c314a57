"""Finds and checks the programs of the user's own that a setting names."""

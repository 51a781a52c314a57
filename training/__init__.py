"""Rebuilds the main-content model from public corpora."""

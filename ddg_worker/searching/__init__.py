"""Engines, their health, and the fallback and merging among them."""

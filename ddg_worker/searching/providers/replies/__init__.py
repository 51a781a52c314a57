"""Reads what a provider returned: results, none, or a refusal."""

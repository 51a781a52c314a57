"""Calls a provider's tool. Only `connection`, `hosted` and `child` import the SDK."""

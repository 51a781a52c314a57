"""The user's own Chromium, driven over a pipe, with no network of its own."""

"""Bytes to blocks, main content, Markdown and passages. No network."""

"""The `ddg-worker` command."""

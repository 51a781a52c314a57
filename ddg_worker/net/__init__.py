"""URL policy, pinned connections, one redirect loop and two thin backends."""

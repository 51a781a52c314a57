"""Rate limits, threads, deadlines and the cache. All waiting happens here, on the event loop."""

"""Text that a page carries as data and its markup lacks. `recovery.py` is the way in."""

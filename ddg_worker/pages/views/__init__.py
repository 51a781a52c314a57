"""One file for each part of a page that a fetch can ask for. `registry.py` lists them."""

"""One file for each type of content. `registry.py` lists them."""

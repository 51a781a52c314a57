"""One file for each kind of page that is known by its markup. `registry.py` lists them."""

"""One file for each way to get the bytes of a URL. `registry.py` lists them."""

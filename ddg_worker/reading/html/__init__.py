"""Web pages: parsing, visibility, blocks and metadata."""

"""Tables, found by their lines or by how their cells align."""

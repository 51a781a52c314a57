"""A product's name, price, availability, rating and specifications, and not those advertised beside it."""

"""Building a knowledge base from files or an endpoint, and the index of its names."""

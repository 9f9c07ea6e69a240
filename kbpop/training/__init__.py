"""Learning a model from a KB and text, and measuring it."""

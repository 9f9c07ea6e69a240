"""What follows from the records: which entities are one thing, the facts, and their conflicts."""

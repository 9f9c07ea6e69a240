"""The pure path from a document to its claims."""

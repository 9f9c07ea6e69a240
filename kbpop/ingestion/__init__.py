"""Ingesting: child processes read files and extract claims, and this process alone writes them."""

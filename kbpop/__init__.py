"""Populate a knowledge base from folders of documents, with evidence for every fact."""

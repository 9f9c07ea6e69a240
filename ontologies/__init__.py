"""The RDF vocabularies that ship with kbpop."""

"""How the bundled model is made."""

from kbpop.kb.index import empty_knowledge

EMPTY = empty_knowledge()
"""YAGO's ontology with no entities. Only `smm` and `hmm-vp4` learn with a dictionary."""

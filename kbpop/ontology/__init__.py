"""Classes, relations and their equivalences: read from RDFS, OWL or SHACL, and kept as JSON."""

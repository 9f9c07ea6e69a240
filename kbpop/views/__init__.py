"""What is made from the store's records, and can be made again: RDF for SPARQL, exports, and publications."""

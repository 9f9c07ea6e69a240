"""What is made again at will from the store: RDF and SPARQL, search, exports and what is published."""

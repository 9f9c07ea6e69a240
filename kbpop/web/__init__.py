"""`kbpop serve`: the SPARQL endpoint, and the page for browsing and reviewing."""

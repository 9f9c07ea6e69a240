// Queries that work on any store, whatever its ontology.

export const EXAMPLES = {
  "New facts": `SELECT ?subject ?relation ?object {
  GRAPH kbp:extracted { ?subject ?relation ?object }
  FILTER (?relation NOT IN (rdf:type, rdfs:label))
} LIMIT 100`,

  "Claims with their sentences": `SELECT ?subject ?relation ?object ?confidence ?sentence ?file {
  ?claim kbp:status "new" ; kbp:confidence ?confidence ;
         rdf:subject ?subject ; rdf:predicate ?relation ; rdf:object ?object ;
         prov:wasDerivedFrom ?passage .
  ?passage oa:hasSelector/oa:exact ?sentence ; oa:hasSource/kbp:path ?file .
} LIMIT 100`,

  "Facts by relation": `SELECT ?relation (COUNT(*) AS ?facts) {
  GRAPH kbp:extracted { ?subject ?relation ?object }
  FILTER (?relation NOT IN (rdf:type, rdfs:label))
} GROUP BY ?relation ORDER BY DESC(?facts)`,

  "New entities": `SELECT ?entity ?name ?type {
  GRAPH kbp:extracted { ?entity rdfs:label ?name OPTIONAL { ?entity a ?type } }
} LIMIT 100`,

  Conflicts: `SELECT ?subject ?relation ?claimed ?standing {
  ?claim kbp:status "conflict" ;
         rdf:subject ?subject ; rdf:predicate ?relation ; rdf:object ?claimed .
  OPTIONAL { ?subject ?relation ?standing }
} LIMIT 100`,

  "Overruled in the KB": `SELECT ?subject ?relation ?object ?reviewer {
  [] kbp:status "overruled" ; kbp:verdict ?verdict ;
     rdf:subject ?subject ; rdf:predicate ?relation ; rdf:object ?object .
  OPTIONAL { ?verdict kbp:reviewer ?reviewer }
} LIMIT 100`,

  Verdicts: `SELECT ?verdict ?decision ?reviewer ?time {
  ?verdict kbp:decision ?decision ; prov:generatedAtTime ?time .
  OPTIONAL { ?verdict kbp:reviewer ?reviewer }
} ORDER BY DESC(?time) LIMIT 100`,
};

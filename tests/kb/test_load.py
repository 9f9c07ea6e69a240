import bz2
import gzip
import lzma
import zipfile

import pyoxigraph as ox
import pytest

from kbpop.ontology.terms import SCHEMA, YAGO
from kbpop.plugin import KbpopError

EX = "http://example.org/"
YAGO3 = "\t<Ada>\t<wasBornIn>\t<Lyon>\t\n"
ONTOLOGY = """
ex:Drug a owl:Class . ex:Disease a owl:Class ; rdfs:label "illness" .
ex:Antibiotic rdfs:subClassOf ex:Drug . ex:Penam rdfs:subClassOf ex:Antibiotic .
ex:treats a owl:ObjectProperty ; rdfs:label "is used against" ; rdfs:domain ex:Drug ; rdfs:range ex:Disease .
ex:kills rdfs:domain ex:Antibiotic ; rdfs:range [ owl:unionOf (ex:Germ ex:Fungus) ] .
ex:code rdfs:range xsd:string .
"""


def counts(report):
    return [(account.loaded, account.filtered, account.rejected) for account in report.accounts]


def test_every_format_and_packing_loads_from_a_folder(bench):
    formats = [
        ox.RdfFormat.from_extension(suffix) for suffix in ("ttl", "nt", "nq", "trig", "n3", "rdf", "jsonld")
    ]
    packings = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".XZ": lzma.compress}
    expected = set()
    for format in formats:
        for suffix, pack in packings.items():
            name = f"{format.file_extension}{suffix}"
            triple = ox.Triple(ox.NamedNode(EX + name), ox.NamedNode(EX + "p"), ox.Literal("é"))
            bench.write(f"in/deep/kb.{name}", pack(ox.serialize([triple], format=format)))
            expected.add(f'ex:{name} ex:p "é"')
    with zipfile.ZipFile(bench.write("in/all.zip", b""), "w") as archive:
        archive.writestr("yago/facts.tsv.gz", gzip.compress(YAGO3.encode()))
        archive.writestr("__MACOSX/._facts.tsv", b"\0")
    bench.write("in/README.md", "About")
    bench.write("in/.git/old.ttl", "hidden")
    report = bench.load(bench.folder / "in")
    assert bench.triples() == expected | {"yago:Ada yago:wasBornIn yago:Lyon"}
    assert (counts(report), report.failed) == ([(1, 0, 0)] * 29, False)
    assert bench.notes == ["in/README.md: skipped, as it is not a KB file."]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_yagos_turtle_is_known_whatever_its_line_ends(bench, line_end):
    lines = ["# YAGO", f"@base <{YAGO}> .", '<Ada>\t<diedOnDate>\t"1990-##-##"^^xsd:date .', ""]
    bench.load(bench.write("kb.ttl", line_end.join(lines)))
    assert bench.triples() == {'yago:Ada yago:diedOnDate "1990"^^xsd:gYear'}


def test_ill_typed_dates_are_loaded_with_a_note(bench):
    dates = ("19/04/1921", "19 Apr 1921", "1921-04-19", "-0043-03-15Z", "1921-04-19-05:00", "1921-##-##")
    report = bench.turtle("".join(f'ex:a ex:p "{date}"^^xsd:date .' for date in dates))
    assert counts(report) == [(6, 0, 0)]
    assert ['It has 2, such as "19/04/1921"' in note for note in bench.notes] == [True]


def test_the_command_names_bad_lines_loads_the_rest_and_fails(bench, kbpop):
    bench.write("kb.ttl", bench.header + "ex:a ex:p ex:b .\nex:a ex:p .\nex:c ex:p ex:d .")
    done = kbpop("load", "kb.ttl", "--store", "store", status=1)
    assert done.stderr.startswith("kb.ttl:2: ")
    assert done.stderr.splitlines()[2].split() == ["2", "0", "1", "kb.ttl"]
    assert bench.triples() == {"ex:a ex:p ex:b", "ex:c ex:p ex:d"}


def test_a_file_that_cannot_be_read_does_not_stop_the_others(bench):
    files = {
        "cut.nt.gz": gzip.compress(b"<a:s> <a:p> <a:o> .\n" * 9)[:-9],
        "plain.nt.gz": b"<a:s> <a:p> <a:o> .\n",
        "cut.zip": b"PK\3\4",
        "yago.tsv.7z": b"7z",
        "photo.png": b"\x89PNG",
        "noise.nt": b"\xff\n" * 5000,
        "good.tsv": YAGO3,
    }
    report = bench.load(*(bench.write(name, content) for name, content in files.items()))
    causes = [
        "cut short",
        "Not a gzipped file",
        "archive is damaged",
        "7-Zip",
        "format is not known",
        "first 1,000",
        "",
    ]
    assert all(cause in account.error for cause, account in zip(causes, report.accounts, strict=True))
    assert bench.triples() == {"yago:Ada yago:wasBornIn yago:Lyon"}


def test_a_load_that_fails_or_is_interrupted_leaves_the_store_as_it_was(bench, monkeypatch):
    bench.load(bench.write("old.tsv", YAGO3))
    before = bench.triples(), bench.kb.version
    new = bench.write("new.tsv", "\t<Bo>\t<wasBornIn>\t<Oslo>\t\n")
    with pytest.raises(KbpopError, match=r"bad\.nt has errors"):
        bench.load(new, bench.write("bad.nt", "<a:s>"), strict=True)
    with pytest.raises(KbpopError, match="the old KB stays"):
        bench.load(new, bench.write("cut.nt.gz", b"\x1f\x8b"), replace=True)
    with pytest.raises(KbpopError, match="no triple"):
        bench.load(bench.write("empty.ttl", ""), replace=True)
    with pytest.raises(KbpopError, match=r"absent\.ttl: no such file"):
        bench.load(new, bench.folder / "absent.ttl")
    with pytest.raises(KbpopError, match="add --replace"):
        bench.load(new, ontology="yago4")

    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("kbpop.kb.loading.write_index", interrupt)
    with pytest.raises(KeyboardInterrupt):
        bench.load(new, replace=True)
    assert (bench.triples(), bench.kb.version) == before


def test_loads_add_up_and_loading_a_file_again_changes_nothing(bench, monkeypatch):
    monkeypatch.setattr("kbpop.kb.bulk._SEGMENT", 0)
    monkeypatch.setattr("kbpop.kb.batches.BLOCK", 1)
    first = (
        "yago:Ada yago:created yago:Q1 ; ex:p _:x .\nyago:Ada yago:livesIn yago:Lyon .\n_:x ex:p [ ex:p 1 ] ."
    )
    bench.turtle(first)
    version = bench.kb.version
    bench.turtle('yago:Q1 a yago:wordnet_club_108227214 ; rdfs:label "Blue Hour" .')
    assert bench.types() == {"ada": "PER", "lyon": "LOC", "blue hour": "ORG"}
    assert bench.kb.version != version
    before = bench.triples(), bench.kb.version
    bench.turtle(first)
    assert (bench.triples(), bench.kb.version) == before
    assert len({term for triple in before[0] for term in triple.split() if term.startswith("_:")}) == 2


def test_replace_moves_to_a_newer_edition(bench):
    assert bench.load(bench.write("old.tsv", YAGO3)).ontology.name == "yago3"
    assert (
        bench.turtle("yago:Bo schema:birthPlace yago:Oslo ; schema:spouse yago:Cy .").ontology.name == "yago3"
    )
    report = bench.turtle("yago:Bo schema:birthPlace yago:Oslo .", replace=True)
    assert (report.ontology.name, report.entities, report.facts) == ("yago4", 2, 1)
    assert (bench.triples(), bench.types()) == (
        {"yago:Bo schema:birthPlace yago:Oslo"},
        {"bo": "PER", "oslo": "LOC"},
    )
    report = bench.turtle("yago:Bo schema:birthPlace yago:Oslo ; yago:notableWork yago:Ash .", replace=True)
    assert report.ontology.name == "yago4.5"


def test_with_yago4_loaded_facts_are_written_in_schema_org(world):
    world.load("yago:Ada_Quill schema:birthPlace yago:Lyon .")
    world.write(a="Mara Voss was born in Lyon. Lyon lies in France.").ingest()
    assert {claim.predicate for claim in world.claims("new")} == {
        SCHEMA + "birthPlace",
        SCHEMA + "containedInPlace",
    }


def test_essential_keeps_relations_types_and_english_names(bench):
    report = bench.turtle(
        """yago:Ada a yago:Poet ; rdfs:label "Ada"@en, "Адa"@ru ; rdfs:comment "a poet"@en ;
            schema:image ex:ada.png ; schema:birthPlace yago:Lyon ; schema:gender yago:Female ;
            owl:sameAs ex:Q1 .
        yago:Poet rdfs:subClassOf schema:Person . ex:a ex:treats ex:b ; ex:dose 5 ; ex:note "text" .
        << yago:Ada schema:spouse yago:Bo >> schema:startDate "1950"^^xsd:gYear .""",
        essential=True,
    )
    kept = {triple.split()[1] for triple in bench.triples()}
    assert kept == {"rdf:type", "rdfs:label", "schema:birthPlace", "rdfs:subClassOf", "ex:treats", "ex:dose"}
    assert counts(report) == [(6, 7, 0)]


def test_an_own_ontology_with_a_table_and_its_replacement(bench):
    schema = bench.write("schema.owl", bench.header + ONTOLOGY)
    rows = "Amoxin,type,penam\nAmoxin,type,drug\nAmoxin,Is used against,Grey Cough\n"
    rows += "ex:Solvol,treats,Grey Cough\n"
    report = bench.load(
        bench.write("kb.csv", rows + "Fen Fever,type,Illness\nAmoxin,code,A 7\n"), ontology=schema
    )
    assert (report.ontology.name, report.ontology.relations.keys()) == ("own", {EX + "treats", EX + "kills"})
    assert report.ontology.relations[EX + "kills"].range == {"Germ", "Fungus"}
    assert {"ex:Solvol ex:treats kb:Grey_Cough", 'kb:Amoxin ex:code "A 7"'} <= bench.triples()
    assert bench.types() == {
        "solvol": "Drug",
        "amoxin": "Antibiotic",
        "grey cough": "Disease",
        "fen fever": "Disease",
    }

    again = bench.load(bench.write("kb.csv", "ex:Tarnol,treats,Fen Fever\n"), replace=True)
    assert again.ontology == report.ontology
    assert bench.types() == {"tarnol": "Drug", "fen fever": "Disease"}
    assert "ex:Tarnol ex:treats kb:Fen_Fever" in bench.triples()


def test_a_kb_may_bring_its_ontology_and_may_add_to_yagos(bench):
    assert bench.turtle(ONTOLOGY + "ex:GreyCough a ex:Disease .").ontology.name == "own"
    assert bench.types() == {"grey cough": "Disease"}
    bench.load(bench.write("facts.tsv", YAGO3), replace=True)
    relations = bench.turtle(ONTOLOGY).ontology.relations
    assert {EX + "treats", YAGO + "wasBornIn"} <= relations.keys()


def test_a_kb_with_no_ontology_gets_one_from_its_use(bench):
    ontology = bench.turtle(
        """ex:Q1 ex:name "Ada Quill" ; wdt:P19 ex:Lyon ; ex:sails ex:Petrel ; ex:retired "1970"^^xsd:gYear ;
            ex:voyages 12 ; ex:motto "Onward" . ex:Petrel a ex:Ship . ex:Lyon a ex:Place ."""
    ).ontology
    ranges = {r.name: set(r.range) for r in ontology.relations.values() if r.iri.startswith(EX)}
    assert ranges == {"sails": set(), "retired": {"TIME"}, "voyages": {"NUM"}}
    assert YAGO + "diedIn" in ontology.relations and YAGO + "wasBornIn" not in ontology.relations
    assert bench.types() == {"ada quill": "PER", "lyon": "LOC", "petrel": "Ship"}


def test_a_table_names_the_entities_of_other_files_by_their_labels(bench):
    about = "ex: a owl:Ontology ; ex:editedBy ex:Ada . "
    bench.turtle(
        about + ONTOLOGY + 'ex:D1 rdfs:label "Amoxin" . ex:D2 rdfs:label "Pox" . ex:D3 rdfs:label "Pox" .'
    )
    report = bench.load(bench.write("kb.csv", "AMOXIN,treats,Pox"))
    assert "ex:D1 ex:treats kb:Pox" in bench.triples()
    assert report.ontology.relations.keys() == {EX + "treats", EX + "kills"}


def test_a_file_with_no_property_is_no_ontology(bench):
    with pytest.raises(KbpopError, match="declares no property"):
        bench.load(ontology=bench.write("kb.ttl", bench.header + "ex:a ex:p ex:b ."))


@pytest.mark.parametrize(
    ("folder", "edition", "rejected"),
    [
        ("formats/yago3", "yago3", 31),
        ("formats/yago4", "yago4", 0),
        ("formats/yago4.5", "yago4.5", 0),
        ("yago4", "yago4", 0),
    ],
)
def test_real_files_are_fully_accounted_for(bench, data, folder, edition, rejected):
    report = bench.load(data / folder, essential=folder == "formats/yago3")
    assert (report.ontology.name, sum(account.rejected for account in report.accounts)) == (edition, rejected)
    for path, account in zip(sorted((data / folder).iterdir()), report.accounts, strict=True):
        text = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
        statements = sum(line[:1] not in "#@\r" for line in text.split("\n"))
        if path.name == "yago-schema.ttl":
            statements = len(list(ox.parse(path=path)))
        assert account.loaded + account.filtered + account.rejected == statements, path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.ttl", f"@prefix ex: <{EX}> .\nex:a ex:p ex:b .\nex:c ex:p"),
        ("cut.nt", "<a:s> <a:p> <a:o> .\n<a:s> <a:p> <a"),
        ("cut.trig", "<a:s> <a:p> <a:o> .\n<a:g> { <a:s> <a:p>"),
        ("unprefixed.ttl", "<a:s> <a:p> <a:o> .\nex:a ex:p ex:b .\nex:c ex:p ex:d ."),
        ("open.csv", 'Ivo,livesIn,Lyon\nBo,livesIn,"Paris\nCy,livesIn,Oslo\nDi,livesIn,Rome\n'),
        ("last.csv", 'Ivo,livesIn,Lyon\nBo,livesIn,"Paris\nCy,livesIn,Oslo'),
    ],
)
def test_a_damaged_file_replaces_the_kb_only_when_the_user_insists(bench, name, content):
    bench.load(bench.write("old.tsv", YAGO3))
    with pytest.raises(KbpopError, match=f"{name} has errors, so the old KB stays.*--no-strict"):
        bench.load(bench.write(name, content), replace=True)
    assert bench.triples() == {"yago:Ada yago:wasBornIn yago:Lyon"}
    assert bench.load(bench.folder / name, replace=True, strict=False).failed
    assert "yago:Ada yago:wasBornIn yago:Lyon" not in bench.triples()

"""Reading each format, with no store."""

from io import BytesIO, TextIOWrapper

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.kb.batches import Batch, Rejected, text_blocks
from kbpop.kb.rdf import RdfReader
from kbpop.kb.yago import read_yago, tsv_line
from kbpop.ontology.literals import to_value
from kbpop.ontology.terms import XSD, YAGO, iri_part
from kbpop.plugin import KbpopError
from tests.kb.conftest import Bench


def outcome(reading, short=Bench.short):
    items = list(reading)
    triples = [
        short(" ".join(triple)) for item in items if isinstance(item, Batch) for triple in item.triples
    ]
    return triples, {item.line: item.cause for item in items if isinstance(item, Rejected)}


def rdf(text, format=ox.RdfFormat.TURTLE, **options):
    data = (Bench.header * (format == ox.RdfFormat.TURTLE) + text).encode(errors="surrogateescape")
    return outcome(RdfReader(format, text, {}).read(BytesIO(data), **options))


def yago(text, turtle=False):
    return outcome(read_yago(BytesIO(text.encode(errors="surrogateescape")), turtle))


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ('"1907-##-##"^^xsd:date', '"1907"^^xsd:gYear'),
        ('"882-03-##"^^xsd:date', '"0882-03"^^xsd:gYearMonth'),
        ('"-63-09-23"^^xsd:date', '"-0062-09-23"^^xsd:date'),
        ('"-1-##-##"^^xsd:date', '"0000"^^xsd:gYear'),
        ('"19##-##-##"^^xsd:date', '"19##-##-##"^^kbp:vagueDate'),
        ('"7.55E8"^^<m^2>', '"7.55E8"^^yago:m%5E2'),
        ('"\\u0022Al\\u0022 \\ud835\\udcb3"@eng', '"\\"Al\\" 𝒳"@en'),
        ('<\\u0022Al\\u0022_&amp;_"Bo">', "yago:%22Al%22_&_%22Bo%22"),
        ("<30%_AC/DC?\u3000Kuma\\War>", "yago:30%25_AC/DC?%E3%80%80Kuma%5CWar"),
        ("<Alien:_Covenant>", "yago:Alien:_Covenant"),
        ("<http://example.org/a%20b#c>", "ex:a%20b#c"),
        ("owl:Thing", "owl:Thing"),
    ],
)
def test_yago3_terms_in_each_layout(written, stored):
    expected = ([f"yago:A yago:p {stored}"], {})
    for line in (
        "\t<A>\t<p>\t{}\t\n",
        "<id_1?x>\t<A>\t<p>\t{}\r\n",
        "<id_1>\t<A>\t<p>\t{}\t7.5",
        "<A>\t<p>\t{}\n",
    ):
        assert yago(line.format(written)) == expected
    assert (
        yago(
            f"@base <{YAGO}> .\n@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
            f"\n#@ <id_1>\n<A>\t<p>\t{written} .\n",
            True,
        )
        == expected
    )


def test_bad_yago3_lines_are_named_and_the_rest_are_read():
    lines = [
        "\t<A>\t<p>\t<B>",
        '<id_1>\t"A"\t<p>\t<B>',
        "",
        "<A> <p>",
        "\t<A>\t<p>\tB",
        "\t<\udce9>\t<p>\t<B>",
        "\t<C>\t<p>\t<D>",
    ]
    triples, rejected = yago("\n".join(lines))
    assert triples == ["yago:A yago:p yago:B", "yago:C yago:p yago:D"]
    assert list(rejected) == [2, 4, 5, 6]
    assert "is a literal" in rejected[2] and "not UTF-8" in rejected[6]


names = (
    st.text(min_size=1)
    .filter(lambda name: "&amp;" not in name)
    .map(lambda name: ox.NamedNode(YAGO + iri_part(name)))
)
years = st.integers(-3000, 3000).map(lambda year: f"{year:05}" if year < 0 else f"{year:04}")
dates = st.builds(
    lambda year, form: ox.Literal(year + form[0], datatype=ox.NamedNode(XSD + form[1])),
    years,
    st.sampled_from([("", "gYear"), ("-04", "gYearMonth"), ("-04-09", "date")]),
)
texts = st.builds(ox.Literal, st.text(), language=st.sampled_from([None, "en"]))


@given(names, names | dates | texts)
def test_what_is_written_as_yagos_tsv_reads_back(subject, object_):
    predicate = ox.NamedNode(YAGO + "p")
    read = outcome(read_yago(BytesIO(tsv_line(subject, predicate, object_).encode()), False), short=str)
    assert read == ([f"{subject} {predicate} {object_}"], {})


GOOD = [
    ("ex:s ex:p ex:o{} .\n", 1),
    ('ex:s ex:p "a. # b" ;\n    ex:q "{}" . # c.\n', 2),
    ('ex:s ex:p """one.\nex:not ex:a ex:triple .\n{}""" .\n', 1),
    ("# it's a comment.\n\nex:s ex:p [\n  ex:q 1.{}\n] .\n", 2),
    ("PREFIX n: <http://example.org/n#>\nn:s n:p <http://example.org/{}#x.> .\n", 1),
]
BAD = [
    "ex:s ex:p .\n",
    'ex:s ex:p "open .\n',
    "ex:s ex:p <a b> .\n",
    "no:s ex:p ex:o .\n",
    'ex:s ex:p "\udce9" .\n',
    "ex:s ex:p 1 ;\n  ex:q ! .\n",
]


@given(
    st.lists(st.sampled_from(GOOD + [(bad, 0) for bad in BAD]), max_size=12),
    st.sampled_from([7, 60, 1 << 20]),
)
def test_a_bad_turtle_statement_costs_only_itself(statements, block):
    text, bad_lines = "", []
    for number, (statement, triples) in enumerate(statements):
        bad_lines += [text.count("\n") + 1] * (not triples)
        text += statement.format(number)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kbpop.kb.batches.BLOCK", block)
        triples, rejected = rdf(text)
    assert (len(triples), list(rejected)) == (sum(count for _, count in statements), bad_lines)


def test_the_statement_after_a_missing_dot_is_kept():
    triples, rejected = rdf("ex:a ex:p ex:b\nex:c ex:p ex:d ;\n  ex:q ex:e .\nex:f ex:p ex:g")
    assert (triples, list(rejected)) == (["ex:c ex:p ex:d", "ex:c ex:q ex:e"], [1, 4])


def test_bad_lines_of_n_quads_are_named_and_graphs_are_dropped():
    triples, rejected = rdf(
        "<a:s> <a:p> <a:o> <a:g> .\n<a:s> <a:p>\n<a:s> <a:p> <a:o2> .", ox.RdfFormat.N_QUADS
    )
    assert (triples, list(rejected)) == (["a:s a:p a:o", "a:s a:p a:o2"], [2])


def test_annotations_are_read_with_or_without_a_dot():
    line = '\n<<\tex:a\tex:p\tex:b\t>>\tschema:startDate\t"1977"^^xsd:gYear'
    triples, rejected = rdf(f"{line}\t.{line}{line}", annotations=True)
    assert (len(triples), rejected) == (6, {})


def test_blank_nodes_are_the_same_each_time_and_differ_between_files():
    assert rdf('[] ex:p _:a, "_:a" .') == rdf('[] ex:p _:a, "_:a" .')
    assert rdf('_:a ex:p "_:a" .')[0][0].endswith('"_:a"')
    assert rdf("_:a ex:p 1 .")[0][0] != rdf("_:a ex:p 1 . # another")[0][0]


def test_an_endless_statement_is_refused(monkeypatch):
    monkeypatch.setattr("kbpop.kb.batches.BLOCK", 100)
    monkeypatch.setattr("kbpop.kb.batches.LONGEST_STATEMENT", 2000)
    with pytest.raises(KbpopError, match="statement after line 2 is longer"):
        rdf('\nex:a ex:p """' + "and on\n" * 1000)


@pytest.mark.parametrize(
    ("lexical", "datatype", "value"),
    [
        ("1907-##-##", "date", ("1907", "gYear")),
        ("1921-04-09T00:00:00Z", "dateTime", ("1921-04-09", "date")),
        ("1970-01-01", "gYear", ("1970", "gYear")),
        ("879-00-00", "date", ("0879", "gYear")),
        ("-0062-09", "gYearMonth", ("-0062-09", "gYearMonth")),
        ("1921-04-09", "string", ("1921-04-09", "date")),
        ("1.50E3", "double", ("1500", "integer")),
        ("+1.850", "decimal", ("1.85", "decimal")),
        ("2020-13-45", "date", None),
        ("19##-##-##", "date", None),
        ("Lyon", "string", None),
    ],
)
def test_values(lexical, datatype, value):
    found = to_value(ox.Literal(lexical, datatype=ox.NamedNode(XSD + datatype)))
    assert found == (value and (value[0], XSD + value[1]))


@given(st.text("a\r\n\ufeff", max_size=30), st.integers(1, 9))
def test_blocks_hold_the_lines_that_python_reads(text, size):
    lines = [line.removesuffix("\n") + "\n" for line in TextIOWrapper(BytesIO(text.encode()), "utf-8-sig")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kbpop.kb.batches.BLOCK", size)
        blocks = list(text_blocks(BytesIO(text.encode())))
    numbered = [row for first, block in blocks for row in enumerate(block.splitlines(keepends=True), first)]
    assert [row for row in numbered if row[1] != "\n"] == [
        row for row in enumerate(lines, 1) if row[1] != "\n"
    ]

import gzip
import json

import pytest

from kbpop.plugin import Document, KbpopError, Skipped

BORN, DIED = "Voss was born in Lyon, France; she left.", "Okafor died in Bern."


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_identities_come_from_the_record_where_it_has_one(read):
    records = [{"_id": 7}, {"title": "Voss", "id": ""}, {"title": "Voss"}, {"title": "Voss (2)"}, {}]
    documents = read("a.jsonl", lines(*({"Text": BORN} | record for record in records)))
    assert [d.record for d in documents] == ["7", "Voss", "Voss (2)", "Voss (2) (2)", "line 5"]
    assert documents[1].title == "Voss"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1]", "expected an object"),
        (b'{"text": 5}', "not a string"),
        (b'{"words": "x"}', "no field is named 'text'"),
        (b'{"text": "Zo\xeb"}', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_bad_line_is_named_and_the_rest_are_read(read, bad, cause):
    first, error, last = read(
        "a.jsonl", lines({"text": BORN}).encode() + bad + b"\n\n" + lines({"text": DIED}).encode()
    )
    assert (first.text, last.text) == (BORN, DIED)
    assert type(error) is KbpopError
    assert "a.jsonl: line 2" in str(error) and cause in str(error)


def test_half_a_character_is_replaced(read):
    (document,) = read("a.jsonl", '{"text": "Voss \\ud83d sang."}')
    assert document.text == "Voss \ufffd sang."


def test_records_before_a_cut_are_kept(read):
    packed = gzip.compress(lines(*({"text": f"Voss won in {n}."} for n in range(20))).encode())
    *documents, error = read("a.jsonl.gz", packed[:-20])
    assert len(documents) > 10 and all(isinstance(d, Document) for d in documents)
    assert "cut short" in str(error)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", lines({"story": BORN}) * 99), ("a.csv", f'n,story\n1,"{BORN}"')],
    ids=["jsonl", "csv"],
)
def test_an_unusual_field_is_named_once_and_can_be_set(read, name, content):
    (error,) = read(name, content)
    assert isinstance(error, Skipped) and "'story'" in str(error)
    assert read(name, content, **{name[2:]: {"field": "Story"}})[0].text == BORN


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"text": BORN}, {"text": DIED}], indent=2),
        json.dumps({"description": "Two lives", "data": [{"text": BORN}, {"text": DIED}]}),
        lines({"text": BORN}, {"text": DIED}),
    ],
)
def test_shapes_of_json(blocks, content):
    assert blocks("a.json", content) == [BORN, DIED]


def test_a_program_s_json_is_no_document(read):
    (error,) = read("package.json", '{"name": "widget", "description": "Widget was made by Acme."}')
    assert isinstance(error, Skipped)


@pytest.mark.parametrize(
    "content",
    [
        f'id,text\na,"{BORN}"\nb,{DIED}\n',
        f'ID;Text;;\r\na;"{BORN}";;\r\n;;;\r\nb;{DIED};;\r\n',
        f"text\tid\n{BORN}\ta\n\n{DIED}\tb",
        f'sep=;\nid;text\na;"{BORN}"\nb;{DIED}',
        f'Notes,\nExported today,\n\n id , Text \na, "{BORN}"\n id , Text \nb,{DIED}',
    ],
)
def test_tables_as_people_save_them(read, content):
    assert [(d.record, d.text) for d in read("a.csv", content)] == [("a", BORN), ("b", DIED)]


def test_a_single_column_keeps_its_punctuation(blocks):
    assert blocks("a.csv", f'text\n{BORN}\n"{BORN}"') == [BORN, BORN]


def test_an_unquoted_separator_is_not_guessed_at(read):
    error, document = read("a.csv", f"id,text\na,{BORN}\nb,{DIED}")
    assert "row 2" in str(error) and "Quote" in str(error)
    assert document.text == DIED


def test_an_unclosed_quote_does_not_swallow_the_other_rows(read):
    document, error = read("a.csv", f'id,text\na,{DIED}\nb,"{BORN}\nc,{DIED}\n')
    assert document.text == DIED and type(error) is KbpopError
    assert "row 3" in str(error) and "quotation mark" in str(error)


def test_tabs_need_no_quoting(blocks):
    texts = ['"Harbour" was painted by Voss.', '"Okafor died in Bern.', DIED]
    assert blocks("a.tsv", "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts))) == texts


@pytest.mark.parametrize(
    "content",
    [
        f"document,sentence\nlives.txt,{DIED}",
        f"Article,Description\nThe Life of Jan Okafor of Bern,{DIED}",
        f"kind,body\narticle,{DIED}",
        f"Notes:\nid,sentence\n1,{DIED}",
        f"Notes:,from the archive\nid,sentence\n1,{DIED}",
        f"Notes\ntext\n{DIED}",
        f"Summary,2 rows\n\nid,text\n1,{DIED}",
    ],
)
def test_the_column_with_the_prose_is_found(blocks, content):
    assert blocks("a.csv", content) == [DIED]


@pytest.mark.parametrize(
    "content", [f"kind,story\narticle,{DIED}\nblog,{DIED}", f"Notes:\nid,story\n1,{DIED}"]
)
def test_a_title_or_a_cell_is_not_taken_for_the_header(read, content):
    (error,) = read("a.csv", content)
    assert isinstance(error, Skipped) and "'story'" in str(error)


def test_every_list_of_records_is_read(read):
    lists = {"news": [{"text": BORN}] * 2, "tags": [{"id": 1}] * 3, "more": {"posts": [{"text": DIED}]}}
    assert [(d.record, d.text) for d in read("a.json", json.dumps(lists))] == [
        *(("news, item 1", BORN), ("news, item 2", BORN), ("more.posts, item 1", DIED))
    ]

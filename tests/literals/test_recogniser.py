import calendar
import gzip
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.plugin import NUM, TIME, Document, Span
from kbpop_literals.dates import DATE_FORMS
from kbpop_literals.numbers import NUMBER_FORMS, UNIT_FORMS
from kbpop_literals.recogniser import Literals


@pytest.fixture(scope="module")
def mentions(parse):
    return lambda text: Literals().recognise([parse(text)], None)[0]


@pytest.fixture(scope="module")
def read(mentions):
    """Each literal as "text = value datatype", or as its text alone if it has no value."""

    def shown(text, mention):
        words = text[mention.start : mention.end]
        if mention.value is None:
            return words
        return f"{words} = {mention.value.lexical} {mention.value.datatype.replace('#', '/').split('/')[-1]}"

    return lambda text: "; ".join(shown(text, mention) for mention in mentions(text))


@pytest.mark.parametrize(
    ("forms", "type_", "least"), [(DATE_FORMS, TIME, 18), ((*UNIT_FORMS, *NUMBER_FORMS), NUM, 25)]
)
def test_every_form_finds_its_example(mentions, forms, type_, least):
    assert len(forms) >= least
    for form in forms:
        found = mentions(f"It says {form.example} there.")
        assert {mention.type for mention in found} == {type_}, form.example
        assert found[-1].end == len(f"It says {form.example}"), form.example
        assert found[0].start == len("It says "), form.example


@pytest.mark.parametrize(
    "written",
    [
        "9 April 1921", "9th April, 1921", "9th of April 1921", "ninth day of April in the year 1921",
        "April 9, 1921", "April 9th 1921", "Apr. 9, 1921", "APRIL 9,1921", "9 april 1921",
        "April the ninth, 1921", "09-Apr-1921", "Apr-09-1921", "1921 April 9", "1921-04-09", "1921/4/9",
        "1921-04-09T10:30:00+01:00", "9\u00a0April\r\n  1921", "April\n9,\n1921",
    ],
)  # fmt: skip
def test_spellings_of_one_day(read, written):
    assert read(f"She was born on {written} in Lyon.") == f"{written} = 1921-04-09 date"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It opened in Sept. 1921.", "Sept. 1921 = 1921-09 gYearMonth"),
        ("The first March 2020 lockdown ended.", "March 2020 = 2020-03 gYearMonth"),
        ("It is dated 2010-05.", "2010-05 = 2010-05 gYearMonth"),
        ("He was born in 63 BC.", "63 BC = -0062 gYear"),
        ("He was born in 1 BCE.", "1 BCE = 0000 gYear"),
        ("He died on 15 March 44 B.C. in Rome.", "15 March 44 B.C. = -0043-03-15 date"),
        ("It erupted on 24 August AD 79.", "24 August AD 79 = 0079-08-24 date"),
        ("He died on 28 January 814.", "28 January 814 = 0814-01-28 date"),
        ("He died in 814.", "814 = 0814 gYear"),
        ("On 5 May 300 people came.", "5 May; 300 = 300 integer"),
        ("It grew in the 1920s and the 21st century.", "1920s; 21st century"),
        # Impossible and ambiguous dates
        ("It says 30 February 1921.", "30 February 1921"),
        ("It says 29 February 1900.", "29 February 1900"),
        ("It says 29 February 2000.", "29 February 2000 = 2000-02-29 date"),
        ("It says 1921-13-01.", "1921-13-01"),
        ("It says 31/31/1921.", "31/31/1921"),
        ("It says 04/09/1921.", "04/09/1921 = 1921 gYear"),
        ("It says 4.9.1921 here.", "4.9.1921 = 1921 gYear"),
        ("It says 04/19/1921.", "04/19/1921 = 1921-04-19 date"),
        ("It says 19/04/1921.", "19/04/1921 = 1921-04-19 date"),
        ("It says 04/04/1921.", "04/04/1921 = 1921-04-04 date"),
        ("It says 19/04/21.", "19/04/21"),
        ("It says 2001-05.", "2001-05 = 2001 gYear"),
        # Ranges
        ("Mara Voss (1921–1990) painted.", "1921 = 1921 gYear; 1990 = 1990 gYear"),
        ("Mara Voss (1921-90) painted.", "1921 = 1921 gYear; 90 = 1990 gYear"),
        ("Mara Voss (1921–03) painted.", "1921 = 1921 gYear; 03 = 2003 gYear"),
        ("It was the 2010-11 season.", "2010 = 2010 gYear; 11 = 2011 gYear"),
        ("Mara Voss (1921-May 3, 1990) painted.", "1921 = 1921 gYear; May 3, 1990 = 1990-05-03 date"),
        ("Mara Voss (1921 – 3 May 1990) painted.", "1921 = 1921 gYear; 3 May 1990 = 1990-05-03 date"),
        ("Mara (2 May 1921-3 May 1990) sang.", "2 May 1921 = 1921-05-02 date; 3 May 1990 = 1990-05-03 date"),
        ("It ran 3–5 May 1920.", "3 = 1920-05-03 date; 5 May 1920 = 1920-05-05 date"),
        ("It ran May 3-5, 1920.", "May 3 = 1920-05-03 date; 5, 1920 = 1920-05-05 date"),
        ("It ran 28 Dec – 3 Jan 1921.", "28 Dec = 1920-12-28 date; 3 Jan 1921 = 1921-01-03 date"),
        ("Aristotle (384–322 BC) taught.", "384 = -0383 gYear; 322 BC = -0321 gYear"),
        ("Charlemagne (742–814) ruled.", "742 = 0742 gYear; 814 = 0814 gYear"),
        # Years and counts
        ("The firm employs 1987 people.", "1987 = 1987 integer"),
        ("The book has 1204 pages.", "1204 = 1204 integer"),
        ("It has a population of about 1850.", "1850 = 1850 integer"),
        ("The population was 1923 in 2010.", "1923 = 1923 integer; 2010 = 2010 gYear"),
        ("He lives at 1600 Willow Street.", "1600 = 1600 integer"),
        ("She ran the 1500 metres.", "1500 metres = 1500 m"),
        ("In 1990 voters chose him.", "1990 = 1990 gYear"),
        ("He won the 1986 and 1990 elections.", "1986 = 1986 gYear; 1990 = 1990 gYear"),
        ("It is a 1959 Miles Davis album.", "1959 = 1959 gYear"),
        ("It sold in 300 shops.", "300 = 300 integer"),
        # Numbers
        ("It has 1,037 pages.", "1,037 = 1037 integer"),
        ("It has 12\u202f500 seats.", "12\u202f500 = 12500 integer"),
        ("Some two hundred and forty-five came.", "two hundred and forty-five = 245 integer"),
        ("It has 1.5 million users.", "1.5 million = 1500000 integer"),
        ("She came 21st.", "21st = 21 integer"),
        ("It rose 12.5 per cent.", "12.5 per cent = 12.5 percent"),
        ("It cost US$3.2bn, or €40m.", "US$3.2bn = 3200000000 dollar; €40m = 40000000 euro"),
        ("It cost A$5 million.", "A$5 million"),
        ("It cost 5 million pounds.", "5 million pounds"),
        ("She is 1,85 m tall.", "1,85 m = 1.85 m"),
        ("He is 6 ft 1 in tall.", "6 ft 1 in = 1.8542 m"),
        ("It is 2½ miles long.", "2½ miles = 4023.36 m"),
        ("He weighs 72kg.", "72kg = 72000 g"),
        ("It covers 250 hectares.", "250 hectares = 2.5 km2"),
        ("It reached 70 mph.", "70 mph = 112.65408 kmph"),
        ("It runs 2 hours and 15 minutes.", "2 hours and 15 minutes = 8100 s"),
        ("We met at 12:30 a.m. sharp.", "12:30 a.m. = 00:30:00 time"),
        ("See ISBN 0-8044-2957-X.", "ISBN 0-8044-2957-X = 9780804429573 yagoISBN"),
        ("See ISBN-13: 978-0-306-40615-7.", "ISBN-13: 978-0-306-40615-7 = 9780306406157 yagoISBN"),
        ("See ISBN 978-0-306-40615-8.", "ISBN 978-0-306-40615-8"),
        ("One may march with an F-16 or a B52.", ""),
    ],
)
def test_values(read, text, expected):
    assert read(text) == expected


def test_no_mention_crosses_a_sentence(read, parse):
    assert read("It was in May. 1921 was a hard year.") == "May; 1921 = 1921 gYear"
    blocks = Document("Chapter 9\nApril 1921", (Span(0, 9), Span(10, 20)))
    assert [blocks[m] for m in Literals().recognise([parse(blocks)], None)[0]] == ["9", "April 1921"]


@given(st.dates(date(1000, 1, 1), date(2099, 12, 31)), st.sampled_from([" ", "\n", "\u00a0", " \r\n"]))
def test_any_day_reads_back(mentions, day, space):
    month = calendar.month_name[day.month]
    for written in f"{day.day} {month} {day.year}", f"{month} {day.day}, {day.year}":
        [mention] = mentions(f"It fell on {written}.".replace(" ", space))
        assert mention.value.lexical == day.isoformat()


PIECES = "1 07 31 814 1921 2000 ,000 .5 ½ - – / : , . ( ) May Sept BC AD m km ft $ % million one ISBN th ٣ ſ"


@given(st.lists(st.sampled_from([*PIECES.split(), *" " * 12]), min_size=10, max_size=60).map("".join))
def test_mentions_are_ordered_and_inside_sentences(parse, text):
    analysis = parse(text)
    done = 0
    for mention in Literals().recognise([analysis], None)[0]:
        assert done <= mention.start < mention.end
        assert analysis.tokens.sentence_at(mention.start) == analysis.tokens.sentence_at(mention.end - 1)
        done = mention.end


def test_spans_agree_with_labelled_dates(data, mentions):
    with gzip.open(data / "labelled" / "wiki-train.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [json.loads(next(lines)) for _ in range(100)]
    agreed = []
    for record in records:
        found = {(m.start, m.end) for m in mentions(record["text"]) if m.type == TIME}
        dates = {fact["object"] for fact in record["facts"] if fact["relation"].endswith("Date")}
        agreed += [tuple(m) in found for e in record["entities"] if e["id"] in dates for m in e["mentions"]]
    assert sum(agreed) > 0.93 * len(agreed) > 0

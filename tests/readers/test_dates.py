"""A document's date and author."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop_readers.metadata import written_date

STORY = "Mara Voss died on Wednesday."


@given(
    st.dates(date(1700, 1, 1), date(2099, 12, 31)),
    st.sampled_from(
        [
            *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT23:30:00-05:00", "D:%Y%m%d120000Z", "%d-%b-%Y"),
            *("%d %B %Y", "%B %d, %Y", "%b. %d %Y", "%A, %dth of %B, %Y", "%a, %d %b %Y 10:00:00 +0200"),
            "%a %b %d 10:00:00 +0000 %Y",
        ]
    ),
)
def test_spellings_of_a_day(day, form):
    assert written_date(day.strftime(form)) == written_date(day.strftime(form).upper()) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            ("May 2019", "2019-05"),
            ("2019-05", "2019-05"),
            ("2019", "2019"),
            ("43589", "2019-05-04"),
            ("1556964000", "2019-05-04"),
        ),
        *(("24/05/2019", "2019-05-24"), ("5/24/2019", "2019-05-24"), ("04/05/2019", "2019")),
        *(("2019-02-30", ""), ("soon", ""), ("May 4", ""), ("0001-01-01", ""), ("03.05.09", "")),
    ],
)
def test_a_date_is_no_more_exact_than_its_spelling(text, expected):
    assert written_date(text) == expected


@pytest.mark.parametrize(
    "top",
    [
        "Saturday, May 4, 2019\n\n",
        "Painter dies\n4 May 2019\n",
        "Painter dies\nPublished: 4 May 2019 10:30 GMT\n",
        "Painter dies\nBy Jan Roy | May 4, 2019\n",
        "Lyon, 4 May 2019\n\n",
        "LYON, May 4, 2019 (Harbour News) - ",
        "LYON, France (May 4, 2019) — ",
        "To: Staff\nFrom: Jan Roy\nDate: 2019-05-04\n\n",
    ],
)
def test_datelines(read, top):
    assert read("a.txt", top + STORY)[0].date == "2019-05-04"


@pytest.mark.parametrize(
    "top",
    [
        "",
        "On 4 May 2019, Voss fell ill. ",
        "Mara Voss\nBorn: 3 May 1950\n\n",
        "Mara Voss\n\n3 May 1950 – 4 May 2019\n\n",
        "Mara Voss, 3 May 1950 – May 4, 2019\n\n",
        "For the year ended\n\nDecember 31, 2020\n\n",
        "3 May 1950\n\nVoss is born.\n\n4 May 2019\n\n",
    ],
)
def test_a_date_in_the_story_is_not_the_documents(read, top):
    assert read("a.txt", top + STORY)[0].date == ""


@pytest.mark.parametrize(
    ("line", "author"),
    [
        *(("By Jan van Roy", "Jan van Roy"), ("by JAN ROY, Harbour News", "JAN ROY")),
        *(("From: Jan Roy <jan@example.org>", "Jan Roy"), ("By Jan Roy and Ola Reis", "")),
        *(("By Staff Writer", ""), ("By March, Voss was ill", "")),
    ],
)
def test_bylines(read, line, author):
    assert read("a.txt", f"Painter dies\n\n{line}\n\n{STORY}")[0].author == author


def test_a_records_fields_come_before_its_text(read):
    record = {"text": f"1 June 2020\n\n{STORY}", "datePublished": "May 4, 2019", "Author": "Jan Roy"}
    (document,) = read("a.jsonl", json.dumps(record))
    assert (document.date, document.author) == ("2019-05-04", "Jan Roy")

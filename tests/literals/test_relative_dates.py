from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.plugin import TIME, Document
from kbpop_literals.recogniser import Literals

FRIDAY = "2021-03-12"


@pytest.fixture(scope="module")
def dates(parse):
    """Each date as "text=value", or as its text alone if it has no value."""

    def run(text, written=FRIDAY):
        analysis = parse(Document(text, date=written))
        found = [m for m in Literals().recognise([analysis], None)[0] if m.type == TIME]
        return "; ".join(analysis.text(m) + (f"={m.value.lexical}" if m.value else "") for m in found)

    return run


CASES = """
Voss died on Wednesday. > Wednesday=2021-03-10
Voss died Saturday at her home. > Saturday=2021-03-06
Voss resigned on Friday. > Friday=2021-03-12
Voss resigned last Friday. > Friday=2021-03-05
The plant will open on Monday. > Monday=2021-03-15
The plant is due to open on Monday. > Monday=2021-03-15
The plant will open next Monday. > Monday
The board meets on Monday. > Monday
She swam every Monday, and left on a Tuesday. >
She wrote for the Sunday Times and USA Today until Good Friday. >
Voss died on Wednesday, March 3. > March 3=2021-03-03
Voss died on Monday, 4 May 1970. > 4 May 1970=1970-05-04
Voss died yesterday. > yesterday=2021-03-11
Voss died last night. > last night=2021-03-11
Norvik opened a plant today. > today=2021-03-12
Today the plant is a museum. > Today
Voss joined Norvik last year. > last year=2020
Voss joined Norvik earlier this year. > this year=2021
Voss joined Norvik last month. > last month=2021-02
She was ill in her last year, and in the last month of the war. >
Voss joined Norvik in May. > May=2020-05
Voss has led Norvik since January. > January=2021-01
Voss joined Norvik last March. > March=2020-03
Voss will join Norvik in May. > May=2021-05
Voss will join Norvik in January. > January=2022-01
Voss joined Norvik in January last year. > January last year=2020-01
Voss died on 28 December. > 28 December=2020-12-28
The plant was closed until 14 April. > 14 April
Voss died on February 30. > February 30
Voss, who founded Norvik in 1971, died on March 3. > 1971=1971; March 3=2021-03-03
In 1950 she moved to Lyon. She married in May. > 1950=1950; May
She married in May of that year. > May
Our fiscal year ends on June 30. > June 30
They voted for May, and May won. >
He died after 1944. > 1944
It was built before 1900, and by May 1950 it was a ruin. > 1900; May 1950
She left no later than last year. > last year
She left after the 1944 election. > 1944=1944
She led it from 1990 until 1995. > 1990=1990; 1995=1995
She led Norvik (1990–95) and Halden (1996–present). > 1990=1990; 95=1995; 1996=1996
She led Norvik (1990-present). > 1990=1990
He left in the 2004–05 season. > 2004=2004; 05=2005
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_dates_are_counted_from_the_day_of_writing(dates, case):
    text, expected = case.split(" >")
    assert dates(text) == expected.strip()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("", "last year; last month; Monday; May 3"),
        ("2021-02-31", "last year; last month; Monday; May 3"),
        ("2021", "last year=2020; last month; Monday; May 3"),
        ("2021-01", "last year=2020; last month=2020-12; Monday; May 3=2020-05-03"),
    ],
)
def test_a_value_needs_a_date_that_is_precise_enough(dates, written, expected):
    assert (
        dates("She came last year, fell ill last month, left on Monday and died on May 3.", written)
        == expected
    )


@given(st.dates(date(1001, 1, 1), date(2999, 1, 1)))
def test_a_past_weekday_lies_in_the_week_up_to_the_day_of_writing(dates, today):
    day = date.fromisoformat(dates("She died on Tuesday.", today.isoformat()).partition("=")[2])
    assert day.weekday() == 1
    assert 0 <= (today - day).days < 7

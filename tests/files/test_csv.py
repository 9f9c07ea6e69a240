import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.files import SEPARATORS, Row, csv_rows, csv_separator


@given(
    st.lists(st.lists(st.text('a,;\t|"\r\n é', max_size=6).map("x".__add__), min_size=1), max_size=5),
    st.sampled_from(SEPARATORS),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(rows)
    found = list(csv_rows(out.getvalue(), separator))
    assert [row.cells for row in found] == rows
    assert not any(row.misquoted for row in found)


def test_rows_know_their_place():
    assert list(csv_rows('a,"b\nc"\n\n,\nd,e', ",")) == [Row(1, 1, ["a", "b\nc"]), Row(4, 5, ["d", "e"])]


@pytest.mark.parametrize("bad", ['a,"b', 'a,"b" c', 'a,"b""'])
@pytest.mark.parametrize("after", ["d,e", 'd,"e"', 'd, "e" '])
def test_a_stray_quotation_mark_costs_only_its_line(bad, after):
    rows = list(csv_rows(f"{bad}\n{after}\n", ","))
    assert [row.misquoted for row in rows] == [True, False]
    assert [cell.strip() for cell in rows[1].cells] == ["d", "e"]


def test_tabs_may_come_with_no_quoting():
    assert [row.cells for row in csv_rows('"Al" Ray\tb\n"c\td', "\t")] == [['"Al" Ray', "b"], ['"c', "d"]]


@pytest.mark.parametrize("separator", SEPARATORS)
def test_the_separator_is_the_one_that_fits_best(separator):
    text = separator.join(["a", "b", "c"]) + "\n"
    assert csv_separator(text, lambda rows: len(rows[0].cells)) == separator

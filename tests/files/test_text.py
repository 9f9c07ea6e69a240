import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.files import decode
from kbpop.plugin import Skipped


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff"), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding)) == (text, [])


def test_only_a_guess_comes_with_a_notice():
    assert decode("Gdańsk".encode("iso-8859-2"), declared="iso-8859-2") == ("Gdańsk", [])
    text, (notice,) = decode("Århus".encode("cp1252"))
    assert text == "Århus" and "Windows-1252" in str(notice)


def test_binary_data_is_skipped():
    with pytest.raises(Skipped, match="binary"):
        decode(bytes(range(256)))

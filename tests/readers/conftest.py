import pytest

from kbpop.extraction.documents import read_file
from kbpop.plugin import Document, Notice, tidy
from kbpop.registry import Registry


@pytest.fixture(scope="session")
def registry():
    return Registry()


@pytest.fixture(scope="session")
def read(registry, tmp_path_factory):
    """Write a file, and give all that reading it yields."""
    folder = tmp_path_factory.mktemp("files")

    def write_and_read(name, content, **settings):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(path, registry, settings))

    return write_and_read


@pytest.fixture(scope="session")
def blocks(read):
    """Write a file, and give its blocks as the parser sees them."""

    def write_and_split(name, content):
        items = [item for item in read(name, content) if not isinstance(item, Notice)]
        assert all(isinstance(item, Document) for item in items), items
        return [tidy(document[block]) for document in items for block in document.prose]

    return write_and_split

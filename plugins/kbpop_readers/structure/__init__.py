"""A document's structure, the same from every format.

A reader gives its document as elements. `structured_document` writes each row, item and label-value pair
as a block that stands alone, so that the extractors read it as they read a sentence.
"""

from .document import structured_document
from .elements import Cell, Element, Field, Heading, Item, Paragraph, Table

__all__ = ["Cell", "Element", "Field", "Heading", "Item", "Paragraph", "Table", "structured_document"]

"""The parts of a claim, as they are typed: FIELD=VALUE."""

from collections.abc import Iterable, Sequence
from typing import Any

from kbpop.plugin import KbpopError, Qualifiers

CORRECTING = ("subject", "relation", "object", "swap", "value", *Qualifiers.__match_args__)
ADDING = ("passage", "value", *Qualifiers.__match_args__)
SETTLING = ("rival", "date")
_FLAGS = ("swap", "ended")
_ANSWERS = {"": False, "yes": True, "true": True, "no": False, "false": False}


def read_fields(typed: Iterable[str], allowed: Sequence[str]) -> dict[str, Any]:
    """A flag by itself means yes."""
    fields: dict[str, Any] = {}
    for item in typed:
        name, equals, value = item.partition("=")
        name = name.lower()
        if name not in allowed or not (equals or name in _FLAGS):
            raise KbpopError(f"'{item}' is not FIELD=VALUE. The fields are {', '.join(allowed)}.")
        if name in _FLAGS and value.lower() not in _ANSWERS:
            raise KbpopError(f"{name} is yes or no, not '{value}'.")
        fields[name] = (not equals or _ANSWERS[value.lower()]) if name in _FLAGS else value
    return fields

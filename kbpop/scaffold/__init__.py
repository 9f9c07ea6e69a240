"""`kbpop plugins new`: a plugin package, made from the templates beside this file."""

import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from kbpop.plugin import KbpopError
from kbpop.registry import ROLES, Registry

_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "plugin.py": "$module/__init__.py",
    "ontology.ttl": "$module/ontology.ttl",
    "test.py": "tests/test_$module.py",
}


def new_plugin(name: str, into: Path = Path()) -> Path:
    """Write the package `kbpop-NAME` in a new folder, and return that."""
    words = re.split("[-_ ]+", re.sub("^kbpop[-_]", "", name.strip().lower()))
    name = "-".join(words)
    if not re.fullmatch("[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise KbpopError(f"'{name}' cannot name a plugin. Start with a letter, and use a-z, 0-9 and hyphens.")
    folder, module = into / f"kbpop-{name}", "_".join(["kbpop", *words])
    if folder.exists():
        raise KbpopError(f"{folder} exists already. Choose another name.")
    if _installed(name, module):
        raise KbpopError(f"an installed plugin or package is named '{name}'. Choose another name.")
    values = {"name": name, "module": module, "type": "".join(map(str.title, words)) + "Extractor"}
    for template, target in _FILES.items():
        path = folder / Template(target).substitute(values)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = (files(__name__) / f"{template}.template").read_text(encoding="utf-8")
        path.write_text(Template(text).substitute(values), encoding="utf-8")
    return folder


def _installed(name: str, module: str) -> bool:
    registry = Registry()
    return find_spec(module) is not None or any(name in registry.classes(role) for role in ROLES)

"""Writing what `train` makes. It deletes and overwrites nothing but what it wrote."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from kbpop.model import MANIFEST, Model
from kbpop.plugin import KbpopError


def write_model(assemble: Callable[[Path], Model], out: Path) -> Model:
    """A model that is already there is replaced only once the new one is whole."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}.") as staging:
        model = assemble(Path(staging, "new"))
        check_destination(out)  # again, as files may have been put there meanwhile
        if out.exists():
            out.rename(Path(staging, "old"))
        model.folder.rename(out)
    return replace(model, folder=out.absolute())


def check_destination(out: Path) -> None:
    """A model's folder is replaced whole, so it must be new, empty, or a model just as it was written."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / MANIFEST).is_file():
        raise KbpopError(f"{out}: it holds something other than a model. Give --out a new or empty folder.")
    model = Model.open(out)
    if strangers := sorted({p.name for p in out.iterdir()} - {MANIFEST, "ontology.json", *model.parts}):
        raise KbpopError(f"{out}: replacing this model would delete {strangers[0]}. Move that first.")
    if not _is_as_written(model):
        raise KbpopError(
            f"{out}: files have been added to this model, or changed, and replacing it would delete them. "
            "Give --out a new or empty folder."
        )


def check_export(export: Path, out: Path, inputs: Sequence[Path]) -> None:
    target = export.resolve()
    if target.is_relative_to(out.resolve()):
        raise KbpopError(f"{export}: the model's folder holds nothing else. Give --export another place.")
    if target.is_dir() or not target.parent.is_dir():
        raise KbpopError(f"{export}: --export takes the name of a file, in a folder that exists.")
    for path in inputs if target.exists() else ():
        if target.is_relative_to(path.resolve()) or (path.exists() and target.samefile(path)):
            raise KbpopError(f"{export}: it is among the inputs. Give --export another name.")


def _is_as_written(model: Model) -> bool:
    """A model's name is a digest of its files, as they were while the manifest had no name."""
    digest = hashlib.sha256()
    for path in sorted(path for path in model.folder.rglob("*") if path.is_file()):
        content = path.read_bytes()
        if path == model.folder / MANIFEST:
            content = content.replace(f'"name": "{model.name}"'.encode(), b'"name": ""', 1)
        digest.update(content)
    return bool(model.name) and digest.hexdigest().startswith(model.name)

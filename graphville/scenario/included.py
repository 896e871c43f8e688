"""Takes in the files that a scenario names, so that it then holds all that it needs of them."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from graphville.errors import InputError
from graphville.faults import Fault, describe, did_you_mean
from graphville.scenario.feeds import is_a_feed_alone
from graphville.scenario.interviews import read_interview
from graphville.scenario.part import Part
from graphville.scenario.selection import AttributeNames
from graphville.scenario.tables.residents import NEEDED, OPTIONAL, read_columns, residents_in
from graphville.scenario.tables.table import listing
from graphville.scenario.values import listed
from graphville.scenario.yaml_file import Document
from graphville.text.words import clip

_GIVEN_AS = {"residents": "a list or a CSV file", "map": "rows and areas, or a Tiled file"}


class ResidentsFile(Part):
    file: str
    include: Annotated[list[str], listed("\n")] = Field(
        [], description="Columns that residents know, though they look like contact details."
    )


def include_files(document: Document, folder: Path, notes: list[str]) -> None:
    data, include = document.data, []
    for key in [key for key in data if key.lower() not in data]:
        data[key.lower()] = data.pop(key)
    if isinstance(given := data.get("residents"), dict) and "file" in map(str.lower, given):
        try:
            source = ResidentsFile.model_validate(given)
        except ValidationError as error:
            faults = describe(error, ResidentsFile)
            raise document.refuse(
                [replace(f, path=("residents", *f.path)) for f in faults]
            ) from None
        data["residents"], include = source.file, source.include
    table = _named_file(document, "residents", folder)
    if table:
        _include_residents(document, table, include, notes)
    _include_interviews(document, table.parent if table else folder, bool(table))
    if path := _named_file(document, "map", folder):
        from graphville.scenario.tiled import read_tiled

        drawing = read_tiled(path)
        data["map"], data["places"] = drawing.map(), drawing.with_places(data.get("places"))


def _named_file(document: Document, key: str, folder: Path) -> Path | None:
    if not (name := document.data.get(key)) or not isinstance(name, str):
        return None
    path = folder / name.strip().replace("\\", "/")
    if os.path.isfile(path):  # noqa: PTH113 (Path's raises if the name is too long)
        return path
    hint = did_you_mean(path.name, (file.name for file in folder.iterdir()))
    problem = f"should be {_GIVEN_AS[key]}, but there is no file {clip(str(path), 200)}.{hint}"
    document.faults.append(Fault((key,), problem))
    del document.data[key]
    return None


def _include_residents(
    document: Document, path: Path, include: list[str], notes: list[str]
) -> None:
    data = document.data
    needed = [key for key in NEEDED if key != "home" or not is_a_feed_alone(data)]
    table = read_columns(path, needed, OPTIONAL)
    held, named = _columns_named(document, "hold_out"), _columns_named(document, "include")
    data["residents"] = residents_in(table, held)
    keys = {key for resident in data["residents"] for key in resident["attributes"]}
    data["include"] = [*named, *(key for key in table.named(include) if key in keys)]
    withheld = table.withheld({*table.columns} - keys | {*held, *data["include"]})
    data["hold_out"] = [*held, *withheld]
    if isinstance(stated := data.get("wording") or {}, dict):
        data["wording"] = {k: text for k, text in table.wording.items() if k in keys} | stated
    document.parts["residents"] = table.document()
    document.faults += [replace(fault, path=("residents", 0)) for fault in table.faults]
    notes += [f"{path.name}: {note}" for note in table.notes]
    if withheld:
        notes.append(
            f"These columns of {path.name} reach no prompt, unless `include` names them: "
            f"{listing(withheld)}."
        )


def _columns_named(document: Document, key: str) -> list[str]:
    try:
        return TypeAdapter(AttributeNames).validate_python(document.data.get(key) or [])
    except ValidationError:
        raise document.refuse([Fault((key,), "should be a list of columns.")]) from None


def _include_interviews(document: Document, folder: Path, are_cells: bool) -> None:
    residents: Any = document.data.get("residents")
    for index, resident in enumerate(residents if isinstance(residents, list) else ()):
        for key in resident if isinstance(resident, dict) else ():
            if key.lower() == "interview" and isinstance(given := resident[key], str):
                try:
                    resident[key] = read_interview(given, folder, are_cells)
                except InputError as error:
                    resident[key] = None
                    document.faults.append(Fault(("residents", index, "interview"), str(error)))

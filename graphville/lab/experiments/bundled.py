"""Finds the studies that come with Graphville. Each is an ordinary experiment file."""

from pathlib import Path

from graphville.errors import InputError
from graphville.faults import did_you_mean

STUDIES = Path(__file__).parent / "studies"


def bundled() -> list[str]:
    return sorted(path.stem for path in STUDIES.glob("*.yaml"))


def find_experiment(source: Path) -> Path:
    """`source` is a file, or the name of a bundled study."""
    if not source.is_file() and (name := str(source).casefold()) in bundled():
        return STUDIES / f"{name}.yaml"
    if not source.exists():
        hint = did_you_mean(str(source), bundled()) or f" The studies are: {', '.join(bundled())}."
        raise InputError(f"There is no experiment file or bundled study called '{source}'.{hint}")
    return source

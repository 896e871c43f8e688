import inspect
import re
from typing import get_type_hints

import pytest

from graphville.cli import COMMANDS
from graphville.commands.team import team


@pytest.mark.parametrize(
    "command", [c for c in COMMANDS if c is not team], ids=lambda c: c.__name__
)
def test_every_argument_and_flag_is_explained_in_a_sentence(command):
    hints = get_type_hints(command, include_extras=True)
    for name in inspect.signature(command).parameters:
        [parameter] = hints[name].__metadata__
        assert parameter.hidden or re.fullmatch(r"[A-Z].+\.(  \[default: .+\])?", parameter.help), (
            name
        )

"""Lists of questions to put to residents."""

from collections import Counter
from pathlib import Path

from graphville.errors import InputError
from graphville.lab.past import Past
from graphville.scenario.yaml_file import read_text, read_yaml
from graphville.text.phrases import speaking, worded
from graphville.text.words import one_line

PAPER = "paper"
MOST_QUESTIONS = 1000


def load_questionnaire(source: str) -> dict[str, list[str]]:
    """By group. `source` is 'paper', a YAML file of groups, or a text file of a question a line."""
    path = Path(__file__).parent / "paper_questions.yaml" if source == PAPER else Path(source)
    if path.suffix.lower() in (".yaml", ".yml"):
        groups = read_yaml(path).data
    else:
        groups = {"questions": [line for line in read_text(path).splitlines() if line.strip()]}
    lists = list(groups.values())
    if not all(
        isinstance(group, list) and group and all(isinstance(q, str) for q in group)
        for group in lists
    ):
        raise InputError(f"{path} should list questions: one a line, or in YAML under group names.")
    if sum(map(len, lists)) > MOST_QUESTIONS:
        raise InputError(f"{path} has more than the limit of {MOST_QUESTIONS:,} questions.")
    return {name: list(map(one_line, questions)) for name, questions in groups.items()}


def addressed_to(past: Past, name: str, question: str) -> str:
    """Fills in {friend} and {acquaintance}: those whom the resident remembers most, and least."""
    own = (memory for memory in past.remembered(name) if memory.kind in ("seed", "dialogue"))
    known = [
        other for other, _ in Counter(p for memory in own for p in memory.people).most_common()
    ]
    with speaking(past.log.setup.scenario.language):
        # The catalogue has the paper's questions.
        question, anyone = worded(question), worded("your neighbour")
    known = known or [other for other in past.residents if other != name] or [anyone]
    return question.replace("{friend}", known[0]).replace("{acquaintance}", known[-1])

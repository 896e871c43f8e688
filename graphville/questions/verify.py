"""Do these memories support a claim, contradict it, or neither? It is asked only in measuring."""

from typing import Literal

from pydantic import BaseModel

from graphville.minds.question import Question
from graphville.questions.header import Memo
from graphville.text.words import clip

Verdict = Literal["supported", "contradicted", "neither"]
LONGEST_SHOWN = 700


class Finding(BaseModel):
    verdict: Verdict


def _example(memory: str, claim: str, verdict: Verdict) -> tuple[str, Finding]:
    return f"{memory}\nClaim: {claim}", Finding(verdict=verdict)


class Verify(Question[Finding]):
    """`owner` is whom the memories call 'I'. With `asked`, the claim is the owner's answer to
    that question."""

    kind = "verify"
    answer = Finding
    instruction = (
        "You check a claim against what someone remembers. Supported: the memory states the whole "
        "claim, in any words, or quotes someone who states it. Contradicted: it denies the claim, "
        "or gives another person, day, time, place or number for the same thing. Neither: it "
        "leaves any part of the claim open. A question, a wish or an if neither states nor denies. "
        "Shared words are not support: compare who, what, when and where."
    )
    examples = (
        _example(
            'Memory: Cy said to Di: "I have found a buyer for my boat, and he paid today."',
            "Cy has sold his boat",
            "supported",
        ),
        _example(
            "Memory: Ann is giving a dance at the Barn on Friday",
            "Ann is giving a dance on Sunday",
            "contradicted",
        ),
        _example(
            'Memory: Bob said to Ann: "Is the Mill being sold?"',
            "The Mill is being sold",
            "neither",
        ),
        _example(
            "Memory: Di mended the church clock", "Bob mended the church clock", "contradicted"
        ),
        _example(
            'Memory: Di said to Cy: "Did you know that Ann keeps bees now? Six hives!"',
            "Ann is a beekeeper",
            "supported",
        ),
        # Without this, a small model takes any claim that something stops for a contradiction.
        _example(
            'Memory: Ann said to Di: "I hear the choir is giving up for the winter. Sad, no?"',
            "The choir will not meet this winter",
            "supported",
        ),
        _example("Memory: Bob is sweeping at the Chess Club", "Bob won a chess match", "neither"),
        _example(
            "Ann's memory: I have never trusted the new smith",
            "Ann trusts the new smith",
            "contradicted",
        ),
        _example(
            'Memory: Cy said to Bob: "If the rain stops, I might paint the fence."',
            "Cy painted the fence",
            "neither",
        ),
        _example(
            "Di's memory: Di sings in the choir on Mondays", "The choir will break up", "neither"
        ),
        _example(
            'Memory: Di said to Bob: "I am learning the fiddle."',
            "Bob is learning the fiddle",
            "neither",
        ),
        _example(
            'Memory: Ann said to Cy: "Are you buying the Forge?"',
            "Cy is buying the Forge",
            "neither",
        ),
        _example(
            "Bob's memory: The Pond froze over in the night",
            'Asked "Any news of the Pond?", Bob answers: "Yes, it is covered in ice."',
            "supported",
        ),
        _example(
            'Di\'s memory: Cy said to Di: "Remember when we climbed the tower?"',
            'Asked "Did you climb the tower?", Di answers: "Yes, I remember it well."',
            "neither",
        ),
    )
    max_tokens = 16

    memories: list[Memo]
    claim: str
    owner: str = ""
    asked: str = ""

    def prompt(self) -> str:
        heading = f"{self.owner}'s memory" if self.owner else "Memory"
        claim = clip(self.claim, LONGEST_SHOWN)
        if self.asked:
            claim = f'Asked "{self.asked}", {self.owner} answers: "{claim}"'
        return "\n".join([*(f"{heading}: {shown(m)}" for m in self.memories), f"Claim: {claim}"])

    def shortened(self) -> None:
        """A verdict on fewer memories would be another verdict."""


def shown(memory: Memo) -> str:
    """A note does not say who told it, and an answer may."""
    teller = f" (from {memory.speaker})" if memory.speaker and memory.kind == "note" else ""
    return clip(memory.text, LONGEST_SHOWN) + teller

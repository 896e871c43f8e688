"""A game drives a town: it draws frames at its own pace while the residents think, and its player
walks in and speaks.

python examples/game_loop.py [rules|embedded|openai]
"""

import asyncio
import sys

import graphville

FRAME = 0.05


def draw(seen):
    """A real game would put a sprite at each `person.tile`."""
    people = "  ".join(f"{person.emoji} {person.name}" for person in seen.people.values())
    print(f"\r{seen.now:%H:%M}  {people}", end="", flush=True)


async def play(mind):
    async with await graphville.aload("cafe", mind=mind) as town:
        await town.astep()
        host = next(iter(town.observe().people.values()))
        moves = [
            {"visit": "Wren", "to": host.address},
            {"speak": "Wren", "to": host.name, "text": "Did you hear? The old bridge is closing."},
        ]
        for turn in range(6):
            if turn < len(moves):
                await town.aintervene(**moves[turn])
            tick = asyncio.create_task(town.astep())
            while not tick.done():
                draw(town.observe())
                await asyncio.sleep(FRAME)
            for happening in tick.result():
                if happening.kind == "utterance":
                    print(f"\n    {happening.text}", end="")
        answer = await town.ainterview(host.name, "What did Wren tell you?")
        print(f"\n{host.name}: {answer.answer}\nSaved in {town.folder}")


if __name__ == "__main__":
    asyncio.run(play(sys.argv[1] if len(sys.argv) > 1 else "rules"))

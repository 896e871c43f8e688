"""A radio station. It reads the news on the hour, and residents phone in with what alarms them.

graphville run --mind rules --plugin examples/plugins/radio.py
"""

from graphville import Channel, Me, Plugin

plugin = Plugin("radio")
BULLETINS = {9: "The coast road is closed by a landslide.", 10: "The coast road is open again."}


@plugin.channel
class Radio(Channel):
    minutes = 30

    def broadcast(self, scene):
        if scene.now.minute == 0 and scene.now.hour in BULLETINS:
            yield BULLETINS[scene.now.hour]

    def deliver(self, resident, waiting, scene):
        """It is on in every room, but not in the street."""
        is_listening = scene.address_of(resident) and not scene.is_asleep(resident)
        return waiting if is_listening else []

    def remembered(self, delivery):
        voice = "The newsreader" if delivery.sender == "radio" else delivery.sender
        return f"{voice} said on the radio: {delivery.text}"


@plugin.node(after="perceive")
async def phone_in(me: Me):
    for memory in me.new_memories:
        if memory.importance >= 9 and memory.kind == "observation":
            await me.send("radio", memory.text, because=[memory])

"""The ways in which words reach residents: one file to a channel."""

from graphville.world.channels.announcement import Announcement
from graphville.world.channels.channel import Channel
from graphville.world.channels.invitation import Invitation
from graphville.world.channels.message import Message
from graphville.world.channels.notice import Notice
from graphville.world.channels.speech import Speech

CHANNELS: dict[str, Channel] = {
    each.name: each for each in (Speech(), Message(), Notice(), Announcement(), Invitation())
}

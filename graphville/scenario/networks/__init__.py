"""Who knows whom, and who follows whom, at the start."""

from graphville.scenario.networks.network import Network as Network
from graphville.scenario.networks.resolving import acquaintances as acquaintances
from graphville.scenario.networks.resolving import edges as edges

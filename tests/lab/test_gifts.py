"""The share given, when a model fails."""

from graphville.lab.experiments.outcomes import of_gifts
from graphville.lab.past import Past
from graphville.minds.journal import Call
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from tests.towns import NORA, PIET, lane, lived


def test_a_resident_whose_deal_fell_back_is_left_out_of_the_share_given(tmp_path):
    gift = {"at": "2024-05-06 08:00", "give": "Nora", "to": "Piet", "item": "coin", "count": 2}
    town = lane(*(each | {"has": {"coin": 4}} for each in (NORA, PIET)), events=[gift])
    with RunLog.open(lived(tmp_path / "run", town, 0.1), write=True) as log:
        assert of_gifts(Past(log))["coin: share given"].value == 2 / 8
        failed = Call("k", 0, 0, "Piet Vos", "", "deal", "m", "", "", "fallback", "", 0, 0, 0, 0, 0)
        LogJournal(log, write=True).record(failed)
        assert of_gifts(Past(log))["coin: share given"].value == 2 / 4

import pytest
import yaml

from graphville.runs.storage.log import LOG_NAME, RunLog
from tests.towns import NORA, PLACES


@pytest.mark.parametrize("fork", [{}, {"fork_at": "2024-05-06 09:00"}])
def test_a_conditions_event_recurs(cli, tmp_path, fork):
    town = {"start": "2024-05-06 08:00", "hours": 6, "places": PLACES, "residents": [NORA]}
    bell = {"at": "09:00", "every": "2 hours", "announce": "The bell rings"}
    plan = {"scenario": "town.yaml", "conditions": {"bell": {"events": [bell]}}, **fork}
    (tmp_path / "town.yaml").write_text(yaml.safe_dump(town))
    (tmp_path / "plan.yaml").write_text(yaml.safe_dump(plan | {"settings": {"stride": 60}}))
    cli("experiment", "plan.yaml", "--mind", "rules", "--out", "out")
    rung = []
    for path in (tmp_path / "out").rglob(LOG_NAME):
        with RunLog.open(path.parent) as log:
            rung += [8 + tick for tick, _ in log.events("intervention")]
    assert rung == [9, 11, 13]

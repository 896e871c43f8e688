"""A team's sweep from 0.3.1 has a column for each measure, and can still be read."""

import json
from pathlib import Path

SUMMARY = """memory,size,mind,seeds,ts,aas,aas_low,aas_high,gain
none,3,rules,2,41.5,52.123456,40.1,64.2,0.0
hybrid,3,rules,2,63.0,71.25,,,19.126544
"""


def test_its_table_is_shown(cli):
    Path("sweep").mkdir()
    Path("sweep/experiment.json").write_text(json.dumps({"conditions": [], "made_by": "0.3.1"}))
    Path("sweep/summary.csv").write_text(SUMMARY)
    shown = cli("experiment", "sweep").out
    assert [text for text in ("hybrid", "52.12", "71.25", "19.13") if text not in shown] == []
    rows = cli("experiment", "sweep", "--json").json["sweep"]
    assert [row["aas"] for row in rows] == ["52.123456", "71.25"]

import yaml

from tests.towns import NORA, PLACES

MOOD = {"ask": "How are you?", "scale": [1, 5]}


def town(path, **survey):
    keys = {"start": "2024-05-06 08:00", "hours": 4, "places": PLACES, "residents": [NORA]}
    path.write_text(yaml.safe_dump(keys | {"surveys": {"mood": MOOD | survey}}))
    return path


def test_a_survey_that_recurs_has_more_waves_when_the_run_is_extended(cli, tmp_path):
    cli(
        "run",
        town(tmp_path / "t.yaml", at="09:00", every="2 hours"),
        "--mind",
        "rules",
        "--out",
        "r",
    )
    cli("resume", "r", "--hours", 2)
    answers = cli("survey", "r", "--json").json["answers"]
    assert [answer["time"][-5:] for answer in answers] == ["09:00", "11:00", "13:00"]


def test_a_survey_that_would_never_be_put_is_refused(cli, tmp_path):
    assert "falls 0 times" in cli("check", town(tmp_path / "t.yaml", every="Friday"), expect=2).err

"""A run's surveys, with the text of each memory that an answer cites."""

from graphville.lab.surveys.waves import Response, waves_in
from graphville.runs.storage.log import RunLog
from graphville.viewer.schemas import SurveyAnswer, Wave
from graphville.world.clock import stamp


def waves(log: RunLog) -> list[Wave]:
    return [
        {
            "survey": wave.name,
            "ask": wave.survey.ask,
            "bounds": wave.survey.scale or wave.survey.number,
            "choices": wave.survey.options or None,
            "is_ranking": bool(wave.survey.rank),
            "time": stamp(wave.time),
            "mind": wave.mind,
            "answers": [_answer(log, response) for response in wave.responses],
        }
        for wave in waves_in(log.folder)
    ]


def _answer(log: RunLog, response: Response) -> SurveyAnswer:
    query = "SELECT id, text FROM memories WHERE id = ?"
    return {
        "resident": response.resident,
        "answer": response.answer,
        "reason": response.reason,
        "missing": response.missing,
        "because": [row for cited in response.because for row in log.db.execute(query, [cited])],
    }

"""Task files and a scripted model for the teams' tests."""

import json
import re
from pathlib import Path

from benchmarks.scripted import completion
from graphville.teams.questions import TEAM_QUESTIONS

LABELS = ["INSERT_LARGE_DATA", "LOCK_CONTENTION", "VACUUM", "REDUNDANT_INDEX", "FETCH_LARGE_DATA"]
SCHEMA = """CREATE TABLE boats (id serial PRIMARY KEY, name text UNIQUE); -- 100% ours
INSERT INTO boats (name) VALUES ('Tern'), ('Søren');
UPDATE boats SET name = 'Gull' WHERE id = 1;
SELECT * FROM boats;"""
LEXICAL = ("--embedder", "lexical")
RULES = ("--mind", "rules", *LEXICAL, "--json")
CODE = (
    'def f():\n    open("ran", "w")\n\n    return {"a": 1}\n\nf()\n' + "# padding\n" * 100 + "# end"
)


def kind_of(request):
    system = request["messages"][0]["content"]
    return next((q.kind for q in TEAM_QUESTIONS if system.startswith(q.instruction)), "probe")


def prompt_of(request):
    return request["messages"][-1]["content"]


def script(request):
    """Depends only on the prompt. Each lesson is signed with a mark that no other has."""
    prompt, mark = prompt_of(request), f"mark{request.get('seed')}"
    match kind_of(request):
        case "choose":
            noted = re.findall(r"the answer is (.*)", prompt)
            reply = {"choice": next(iter(noted), re.findall(r"Options: ([^,]*)", prompt)[0])}
        case "solve":
            reply = {"reason": "It is plain", "answer": "4"}
        case "write":
            reply = {
                "text": CODE if re.search("You are the (solver|reviewer)", prompt) else "A plan."
            }
        case "rate":
            criteria = prompt.rpartition("Criteria: ")[2].split("; ")
            marks = {"planning": 3, "communication": 2, "the part of agent3": 1}
            reply = {"marks": [{"criterion": c, "mark": marks.get(c, 5)} for c in criteria]}
        case "lesson":
            reply = {"lesson": f"Keep it simple, lesson {mark}."}
        case "distil":
            reply = {"title": "Such tasks", "strategy": f"Be brief, procedure {mark}."}
        case "use_tool":
            tool = re.findall(r"Tools:\n- (\w+)", prompt)[0]
            left = re.findall(r"Calls left: (\d+)", prompt)[0]
            member = re.findall(r"You are (\w+)", prompt)[0]
            reply = {"message": f"{left} to go.", "tool": tool, "arguments": f"{member}-{left}"}
        case "choose_several":
            count, options = re.findall(r"Choose (\d) of: (.*)", prompt)[0]
            reply = {"choices": options.split(", ")[: int(count)]}
        case "annotate":
            reply = {"keywords": ["k"], "context": f"Noted {mark}.", "tags": ["first"]}
        case "evolve":
            reply = {
                "neighbours": [
                    {"number": 1, "link": True, "context": f"Revised {mark}.", "tags": ["same"]}
                ]
            }
        case _:
            reply = {"word": "hello"}
    return completion(json.dumps(reply))


def write(rows, name="tasks.jsonl"):
    Path(name).write_text("\n".join(json.dumps(row) for row in rows))
    return name


def rounds(folder):
    return [json.loads(line) for line in Path(folder, "tasks.jsonl").read_text().splitlines()]


def benchmark_task(scenario, number=1):
    agents = [{"agent_id": f"agent{n}", "profile": f"I am expert {n}."} for n in (1, 2, 3, 4)]
    task = {"content": f"Write a program that sorts {number} lists.", "output_format": ""}
    return {"scenario": scenario, "task_id": number, "agents": agents, "task": task, "llm": ""}


def database_task(*causes, init_sql=SCHEMA):
    anomalies = [
        {"anomaly": c, "threads": 100, "ncolumn": 20, "nrow": 20000, "colsize": 100} for c in causes
    ]
    task = {
        "content": "The harbour's database is slow. Why?",
        "labels": LABELS,
        "root_causes": causes,
    }
    return benchmark_task("database") | {
        "environment": {"init_sql": init_sql, "anomalies": anomalies},
        "task": task | {"number_of_labels_pred": len(causes) + 1},
    }


def prompts(server, kind):
    return [prompt_of(request) for request in server.requests if kind_of(request) == kind]

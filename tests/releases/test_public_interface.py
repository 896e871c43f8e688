"""What the user docs show. A name leaves these lists only with an upgrade step in the changelog."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import httpx
import pytest
from pydantic import BaseModel

import graphville
from graphville.lab.experiments.schema import Experiment
from graphville.runs.starting import settings_from
from graphville.scenario.schema import Scenario
from graphville.settings import Settings
from graphville.teams.sweep_file import Sweep
from graphville.viewer.server import Viewer
from tests.towns import lane, lived

IMPORTS = {
    "graphville": "Channel Delivery MemoryStream read run_team arun_team GraphvilleError InputError Me Plugin Question RunStopped Town __version__ aload load",
}

# Each is written as it was defined. The names after * can only be given as keywords.
SIGNATURES = """
    load(source='cafe', *, out=None, plugins=(), executor='local', **settings)
    async aload(source='cafe', **options)
    Town.observe(self)
    Town.step(self, ticks=1)
    async Town.astep(self, ticks=1)
    Town.intervene(self, **event)
    async Town.aintervene(self, **event)
    Town.interview(self, name, question, role='an interviewer')
    async Town.ainterview(self, name, question, role='an interviewer')
    Town.report(self)
    Town.cognition(self, name)
    Town.close(self)
    async Town.aclose(self)
    Town.__enter__(self)
    async Town.__aenter__(self)
    Plugin(name, only=None)
    Plugin.node(self, *, before=None, after=None, replace=None, then=None)
    Plugin.remove(self, node)
    Plugin.edge(self, source, target, talking=False)
    Plugin.scorer(self, function)
    Plugin.act_rule(self, function)
    Plugin.talk_rule(self, function)
    Plugin.channel(self, kind)
    Plugin.ranking(self, function)
    async Me.send(self, channel, text, to=None, because=())
    Me.state(self, model)
    Me.chance(self, *keys)
    Me.recall(self, query, top=5)
    Me.latest(self, count=5)
    async Me.ask(self, question)
    async Me.remember(self, text, because=(), importance=None)
    async Me.do(self, activity, at=None, minutes=30, asleep=False, because=())
    Me.talk_to(self, name)
    async Me.say(self, text, because=())
    Question.prompt(self)
    Question.rule(self, embed)
"""

ATTRIBUTES = {
    "town": "folder now",
    "happening": "time kind resident data text",
    "observation": "now finished people objects",
    "person": "name address tile activity step emoji asleep",
    "answer": "resident question answer knows backed flags citations mind time",
    "me": """name now address doing asleep profile sees nearby places talking_to heard plan
        new_memories manner""",
    "profile": "name age traits about home work",
    "plan item": "start end activity where purpose",
    "memory": "id text kind created importance",
    "candidates": "query now memories recency importance relevance scores",
    "act": "resident activity step address until",
    "talk": "resident partner",
    "scene": "now headcount address_of home_of state_of",
    "question class": "examples max_tokens temperature",
    "graph state's me": "agenda",
    "graph state's effects": "memories acts talks",
}
NODES = "perceive retrieve reflect plan react converse"
LEARNING_NODES = "learn heed seek consult"
TEAM_NODES = "assign recall work score learn consolidate"
STATE_KEYS = "me percepts effects visits"
REPORT_KEYS = """name digest mind profile seed residents start now end finished memories
    conversations utterances reflections rejected_proposals without measured_by topics density model"""

MODEL = "--mind --model --base-url --settings"
BUDGET = "--timeout --max-calls --max-tokens --max-usd --prices"
RUNNING = f"""--hours --steps --step --embedder-url --plugin --executor --ray-address --workers
    --staleness --concurrency --keep-checkpoints --quiet -q {MODEL} {BUDGET}"""
# Arguments come first, in brackets if they are optional. Every command also takes --json.
COMMANDS = {
    "run": f"""[scenario] --out --start --stride --seed --embedder --profile --without --learning
        --view {RUNNING}""",
    "resume": f"run {RUNNING}",
    "fork": "run new --at --fresh",
    "replay": "run --plugin",
    "report": f"run --ask --plots {MODEL}",
    "graph": "[run] --resident --plugin --team --format",
    "new": f"[description] --residents --out --seed --timeout {MODEL}",
    "import": "path --out --history --maze",
    "check": "[scenario] --schema",
    "estimate": f"""[scenario] --hours --start --stride --seed --embedder --profile --without
        --plugin --concurrency --prices {MODEL}""",
    "doctor": f"--embedder --embedder-url --timeout {MODEL}",
    "interview": f"run [name] [question] --questions --role --at --hide --out {MODEL}",
    "recall": "run name query --top --at --daily",
    "why": "run name text --at --picture",
    "export": "run --format --out",
    "experiment": "file --out",
    "blind": "results --out --add",
    "rate": f"results [sheets] --judge --add {MODEL}",
    "whisper": "run name text",
    "set": "run address state",
    "add": "run name --home --about --work --traits",
    "remove": "run name",
    "visit": "run name address",
    "control": "run name",
    "release": "run name",
    "move": "run name address --doing",
    "speak": "run name listener text",
    "view": f"[run] --port --no-browser --plugin {MODEL}",
    "team": f"""tasks --out --size --memory --consolidate-every --recall --experience --freeze
        --baseline --count --in-order --scorer --judge --judge-model --judge-url --seed --embedder
        --embedder-url --profile --quiet -q {MODEL} {BUDGET}""",
}
FORMATS = {"export": "jsonl csv parquet markdown graphml html movement", "graph": "mermaid svg"}

ONE_MODEL = {
    "mind": "openai", "model": "m", "base_url": "http://localhost:1/v1", "api_key_env": "KEY",
    "prices": {"prompt": 1, "completion": 2}, "format": "json_object", "context": 8192,
    "timeout": 5, "extra_body": {"reasoning_effort": "low"},
}  # fmt: skip
SETTINGS = ONE_MODEL | {
    "retrieval": {"scorer": "paper", "recency": 2, "importance": 3, "relevance": 4, "decay": 0.9, "top": 7},
    "reflection": {"threshold": 99, "recent": 50, "questions": 4, "insights": 3},
    "body": {"sight": 9, "attention": 2, "speed": 20},
    "talk": {"min_turns": 2, "max_turns": 6, "cooldown": 30},
    "batching": False, "learning": True, "without": ["observation", "planning", "reflection"],
    "profile": "paper", "seed": 3, "stride": 15, "embedder": "e",
    "embedder_url": "http://localhost:2/v1", "concurrency": 2, "staleness": 1, "attempts": 2,
    "patience": 9, "keep_checkpoints": True, "max_calls": 1, "max_tokens": 2, "max_usd": 3,
    "models": {"strong": ONE_MODEL}, "routes": {"speak": "strong"},
}  # fmt: skip
CHOICES = {
    "mind": "embedded openai rules",
    "format": "grammar json_schema json_object text",
    "profile": "thrifty paper",
}
ROUTE_KINDS = """importance summary day_plan decompose locate object_use react approach speak
    focus insights interview judge choose solve write rate lesson distil"""

# The keys of each kind of file, at any depth.
FILE_KEYS = {
    Scenario: """name start hours language places open capacity private rooms objects residents age
        traits home work knows about tile memories id at kind importance text speaker evidence map
        rows areas events set whisper add remove visit control release move speak to doing topics
        statement question place settings""",
    Experiment: """scenario hours seeds settings plugins fork_at topics conditions events without
        hide questions ask to group knows says never_says questionnaire""",
    Sweep: "tasks count in_order scorer judge seeds settings size memory consolidate_every recall",
}

STATUS = "steps planned live can_stop problem waiting puppets"
EVIDENCE = "links nearest id kind resident time label text evidence"
# For each route, the fields that it takes and those of its answer, at any depth.
HTTP_ROUTES = {
    "get /town": ("", "name mind start stride rows areas private residents short home"),
    "get /status": ("", STATUS),
    "get /timeline": ("since", "present awake conversations reflections interventions"),
    "get /frame": (
        "step",
        """step time people name standing tile path address activity doing emoji asleep objects
        state alarming in_use conversations between where lines speaker text events kind resident
        data""",
    ),
    "get /profile": ("resident", "name age traits about home work wiring"),
    "get /memories": ("resident since", "id step kind text importance source evidence hearsay"),
    "get /thought": ("resident step", "step passes calls state plan start end activity where parts"),
    "get /recall": ("resident query step daily", "weights hits id score recency importance relevance"),
    "get /why": ("resident belief step", EVIDENCE),
    "get /evidence": ("memory", EVIDENCE),
    "get /search": ("query step", "text kind time holders resident memory"),
    "get /society": (
        "",
        """steps ties talks topics name statement knowers step source memory guests usage
        usage_by_question fallbacks""",
    ),
    "post /interview": ("resident question step role earlier", ""),
    "post /intervene": ("set whisper add remove visit control release move speak to text doing", ""),
    "post /live": ("steps", STATUS),
    "post /stop": ("", STATUS),
    "post /fork": ("step fresh", ""),
}  # fmt: skip


def missing(words, found):
    return [word for word in words.split() if word not in found]


def fields_in(schema, root, seen=()):
    """The name of every property in a JSON Schema, following its references."""
    if isinstance(schema, list):
        return {name for part in schema for name in fields_in(part, root, seen)}
    if not isinstance(schema, dict) or schema.get("$ref") in seen:
        return set()
    if reference := schema.get("$ref"):
        target = root
        for key in reference.split("/")[1:]:
            target = target[key]
        return fields_in(target, root, (*seen, reference))
    parts = [part for key, part in schema.items() if key != "$defs"]
    return {*schema.get("properties", ()), *fields_in(parts, root, seen)}


@pytest.mark.parametrize("module", IMPORTS)
def test_imports(module):
    assert missing(IMPORTS[module], dir(import_module(module))) == []


def test_errors_share_a_base():
    assert issubclass(graphville.InputError, graphville.GraphvilleError)
    assert issubclass(graphville.RunStopped, graphville.GraphvilleError)


def test_functions_take_the_same_arguments():
    for line in SIGNATURES.strip().splitlines():
        is_async, name, arguments = re.fullmatch(r" *(async )?([\w.]+)\((.*)\)", line).groups()
        function = eval(name, {key: getattr(graphville, key) for key in graphville.__all__})
        old = inspect.signature(eval(f"lambda {arguments}: None")).parameters
        new = inspect.signature(function).parameters
        assert inspect.iscoroutinefunction(function) == bool(is_async), name
        for position, (key, was) in enumerate(old.items()):
            assert (new[key].kind, new[key].default) == (was.kind, was.default), (name, key)
            assert was.kind != was.POSITIONAL_OR_KEYWORD or list(new)[position] == key, (name, key)
        for added in (new[key] for key in new.keys() - old.keys()):
            is_variadic = added.kind in (added.VAR_POSITIONAL, added.VAR_KEYWORD)
            assert is_variadic or added.default is not added.empty, (name, added.name)


def test_programs_and_plugins_are_handed_the_same_attributes(tmp_path):
    plugin, seen = graphville.Plugin("watcher"), {}

    def note(name, value):
        seen[name] = [key for key in ATTRIBUTES[name].split() if hasattr(value, key)]

    @plugin.node(after="react")
    def look(me):
        me.recall("the stove")
        for name, value in {"me": me, "profile": me.profile, "memory": me.latest(1)[0]}.items():
            note(name, value)
        for item in me.plan:
            note("plan item", item)
        for other in me.nearby:
            me.talk_to(other)

    plugin.scorer(lambda candidates: note("candidates", candidates) or candidates.scores)
    plugin.act_rule(lambda act, scene: note("act", act) or note("scene", scene))
    plugin.talk_rule(lambda talk, scene: note("talk", talk))
    with graphville.load("cafe", out=tmp_path / "run", mind="rules", plugins=[plugin]) as town:
        graph, inputs = town.cognition("Maria")
        state = graph.invoke(inputs, {"configurable": {"thread_id": "1"}})
        assert missing(NODES, graph.nodes) + missing(STATE_KEYS, state) == []
        note("graph state's me", state["me"])
        note("graph state's effects", state["effects"])
        note("town", town)
        note("happening", town.step(6)[0])
        note("observation", town.observe())
        note("person", town.observe().people["Maria Lopez"])
        note("answer", town.interview("Maria", "What do you study?"))
        note("question class", graphville.Question)
        assert missing(REPORT_KEYS, town.report()) == []
    assert seen == {name: keys.split() for name, keys in ATTRIBUTES.items()}


def test_learning_and_team_graphs_have_the_same_nodes(cli):
    learning = lived(Path("run"), lane(), 0.1, learning=True)
    for nodes, drawn in (
        (LEARNING_NODES, cli("graph", learning).out + cli("graph", learning, "--talk").out),
        (TEAM_NODES, cli("graph", "--team").out),
    ):
        assert missing(nodes, re.findall(r"\w+", drawn)) == []


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_take_the_same_arguments_and_flags(cli, command):
    shown = cli(command, "--help").out
    flags = [word for word in COMMANDS[command].split() if word.startswith("-")]
    arguments = [word for word in COMMANDS[command].split() if word not in flags]
    listed = re.findall(r"(?m)^  (-\S+?)(?:, (-\S+))?(?: |$)", shown)
    assert missing(" ".join([*flags, "--json"]), {flag for pair in listed for flag in pair}) == []
    assert missing(FORMATS.get(command, ""), re.findall(r"\w+", shown)) == []
    usage = shown.partition("\n\n")[0].partition("[OPTIONS]")[2].split()
    # An argument may be renamed or become optional, but no more may be required.
    assert len(usage) >= len(arguments)
    assert sum(word[0] != "[" for word in usage) <= sum(word[0] != "[" for word in arguments)


def test_the_version_flag(cli):
    assert cli("--version").out == f"graphville {graphville.__version__}\n"


def test_every_setting_is_still_taken():
    def kept(given, settings):
        if isinstance(settings, BaseModel):
            return {key: kept(value, getattr(settings, key)) for key, value in given.items()}
        if isinstance(settings, dict):
            return {key: kept(value, settings[key]) for key, value in given.items()}
        return settings

    assert kept(SETTINGS, settings_from(SETTINGS)) == SETTINGS
    for key, values in CHOICES.items():
        assert [getattr(Settings(**{key: v}), key) for v in values.split()] == values.split()


@pytest.mark.parametrize("target", ["rule", "model"])
def test_every_kind_of_question_can_still_be_routed(target):
    assert settings_from({"routes": dict.fromkeys(ROUTE_KINDS.split(), target)}).routes


@pytest.mark.parametrize("model", FILE_KEYS)
def test_files_take_the_same_keys(model):
    schema = model.model_json_schema()
    assert missing(FILE_KEYS[model], fields_in(schema, schema)) == []


def test_the_http_routes_take_and_give_the_same_fields(tmp_path):
    with Viewer(lived(tmp_path / "run", lane(), 0.1)) as viewer:
        document = httpx.get(f"{viewer.origin}/api/v1/openapi.json", trust_env=False).json()
    for route, (takes, gives) in HTTP_ROUTES.items():
        method, path = route.split()
        operation = document["paths"][f"/api/v1{path}"][method]
        query = {parameter["name"] for parameter in operation.get("parameters", ())}
        assert missing(takes, query | fields_in(operation.get("requestBody"), document)) == [], (
            route
        )
        assert missing(gives, fields_in(operation["responses"]["200"], document)) == [], route

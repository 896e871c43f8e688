-- The run log. A change here needs a new FORMAT_VERSION in log.py, and a migration.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE ticks (tick INTEGER PRIMARY KEY, digest TEXT NOT NULL);

CREATE TABLE events (
    tick INTEGER, n INTEGER, kind TEXT NOT NULL, resident TEXT, data TEXT NOT NULL,
    PRIMARY KEY (tick, n)
) WITHOUT ROWID;

CREATE TABLE steps (
    tick INTEGER, n INTEGER, resident TEXT NOT NULL, visits TEXT NOT NULL, began INTEGER NOT NULL,
    PRIMARY KEY (tick, n)
) WITHOUT ROWID;

CREATE TABLE memories (
    tick INTEGER NOT NULL, id TEXT UNIQUE NOT NULL, resident TEXT NOT NULL, kind TEXT NOT NULL,
    text TEXT NOT NULL, created TEXT NOT NULL, importance INTEGER NOT NULL, source TEXT NOT NULL,
    evidence TEXT NOT NULL, people TEXT NOT NULL, speaker TEXT, conversation TEXT
);
CREATE INDEX memories_by_tick ON memories (tick);

-- A row is written in the tick in which the state changed. `data` is zlib-compressed JSON.
CREATE TABLE states (
    kind TEXT, name TEXT, tick INTEGER, data BLOB NOT NULL, PRIMARY KEY (kind, name, tick)
);

-- Under bounded staleness, the errands that were still under way at a tick's end.
CREATE TABLE late (tick INTEGER, n INTEGER, errand TEXT NOT NULL, PRIMARY KEY (tick, n));

-- Inputs. These are written as they arrive, before the tick that uses them commits.

CREATE TABLE interventions (id TEXT UNIQUE NOT NULL, tick INTEGER NOT NULL, data TEXT NOT NULL);

CREATE TABLE vectors (text TEXT PRIMARY KEY, vector BLOB NOT NULL);

CREATE TABLE calls (
    key TEXT, attempt INTEGER, tick INTEGER NOT NULL, resident TEXT NOT NULL, node TEXT NOT NULL,
    kind TEXT NOT NULL, model TEXT NOT NULL, prompt TEXT NOT NULL, reply TEXT NOT NULL,
    outcome TEXT NOT NULL, problem TEXT, prompt_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL, tokens_estimated INTEGER NOT NULL, cost_usd REAL,
    seconds REAL NOT NULL, PRIMARY KEY (key, attempt)
);

-- In a fork, the calls that its parent made later. One moves to `calls` if it is asked again.
CREATE TABLE inherited AS SELECT * FROM calls;
CREATE INDEX inherited_by_key ON inherited (key);

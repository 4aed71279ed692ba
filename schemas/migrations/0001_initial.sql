-- Times are seconds since 1970. Words such as states are spelled as in the JSON.

CREATE TABLE repository (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  default_branch TEXT NOT NULL DEFAULT '',
  tip TEXT NOT NULL DEFAULT '',
  forge_id INTEGER NOT NULL DEFAULT 0,  -- it survives a change of name
  -- From an imported data.js.
  web_url TEXT NOT NULL DEFAULT '',
  last_update INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE git_commit (
  id INTEGER PRIMARY KEY,
  repository_id INTEGER NOT NULL REFERENCES repository,
  sha TEXT NOT NULL,
  first_parent TEXT NOT NULL,
  other_parents TEXT NOT NULL,  -- separated by spaces
  subject TEXT NOT NULL,
  committed_at INTEGER NOT NULL,
  depth INTEGER NOT NULL,       -- the number of first-parent ancestors
  mainline INTEGER NOT NULL,    -- whether it is on the default branch's first-parent line today
  -- Null once git has told the commit's ancestry. Until then, its parent and depth are guesses, made from
  -- this: when it was measured, in milliseconds.
  seen_at INTEGER,
  UNIQUE (repository_id, sha)
);
CREATE INDEX git_commit_by_depth ON git_commit (repository_id, depth);
CREATE INDEX git_commit_unplaced ON git_commit (repository_id) WHERE seen_at IS NOT NULL AND mainline;

CREATE TABLE testbed (
  id INTEGER PRIMARY KEY,
  repository_id INTEGER NOT NULL REFERENCES repository,
  name TEXT NOT NULL,
  revision INTEGER NOT NULL DEFAULT 0,  -- zero until it has results; then the highest is the latest written
  UNIQUE (repository_id, name)
);

-- The unit is part of the key, so that a change of unit never rewrites or mislabels old values.
CREATE TABLE benchmark (
  id INTEGER PRIMARY KEY,
  repository_id INTEGER NOT NULL REFERENCES repository,
  suite TEXT NOT NULL,
  name TEXT NOT NULL,
  metric TEXT NOT NULL,
  unit TEXT NOT NULL,
  better TEXT NOT NULL,
  UNIQUE (repository_id, name, suite, metric, unit)
);

CREATE TABLE delivery (
  guid TEXT PRIMARY KEY,
  received_at INTEGER NOT NULL DEFAULT (strftime('%s'))
) WITHOUT ROWID;

-- One row. The key makes names that nobody else can work out: comments' markers, and Slurm jobs'.
CREATE TABLE server (key TEXT NOT NULL);
INSERT INTO server VALUES (hex(randomblob(16)));

-- How far polling has got.
CREATE TABLE poll (
  repository_id INTEGER PRIMARY KEY REFERENCES repository,
  followed_since INTEGER NOT NULL,
  comments_since INTEGER NOT NULL,
  first_tip TEXT NOT NULL
);

-- As the forge last described it.
CREATE TABLE pull_request (
  repository_id INTEGER NOT NULL REFERENCES repository,
  number INTEGER NOT NULL,
  head TEXT NOT NULL,
  base TEXT NOT NULL,
  state TEXT NOT NULL,
  from_fork INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (repository_id, number)
) WITHOUT ROWID;

-- A comment that starts with /benchgate.
CREATE TABLE command (
  repository_id INTEGER NOT NULL REFERENCES repository,
  comment_id INTEGER NOT NULL,
  pull_request INTEGER NOT NULL,
  author TEXT NOT NULL,
  text TEXT NOT NULL,
  head TEXT NOT NULL,
  refusal TEXT,  -- null until it is dealt with, and empty if it was carried out
  PRIMARY KEY (repository_id, comment_id)
) WITHOUT ROWID;

-- A maintainer's approval or acceptance of one commit of one pull request.
CREATE TABLE decision (
  repository_id INTEGER NOT NULL REFERENCES repository,
  pull_request INTEGER NOT NULL,
  head TEXT NOT NULL,
  kind TEXT NOT NULL,
  author TEXT NOT NULL,
  reason TEXT NOT NULL,
  created_at INTEGER NOT NULL DEFAULT (strftime('%s'))
);
CREATE INDEX decision_by_commit ON decision (repository_id, pull_request, head);

CREATE TABLE job (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repository_id INTEGER NOT NULL REFERENCES repository,
  batch INTEGER NOT NULL,  -- the first of the jobs that do the same on each testbed
  testbed TEXT NOT NULL,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  pull_request INTEGER NOT NULL,
  branch TEXT NOT NULL,
  head TEXT NOT NULL,
  base TEXT NOT NULL,
  previous TEXT NOT NULL,
  from_fork INTEGER NOT NULL,
  suites TEXT NOT NULL,   -- one pattern a line
  filters TEXT NOT NULL,
  detail TEXT NOT NULL DEFAULT '',
  created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
  started_at INTEGER NOT NULL DEFAULT 0,  -- its latest start; zero until then
  ended_at INTEGER NOT NULL DEFAULT 0,
  slot TEXT NOT NULL DEFAULT '',
  starts INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  not_before INTEGER NOT NULL DEFAULT 0  -- in milliseconds
);
CREATE INDEX job_by_batch ON job (batch);
CREATE INDEX job_by_subject ON job (repository_id, kind, pull_request, branch);
CREATE INDEX job_by_head ON job (repository_id, head);
CREATE INDEX job_by_state ON job (state, testbed);

-- What is still to be told to the forge, or asked of it.
CREATE TABLE errand (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repository_id INTEGER NOT NULL REFERENCES repository,
  kind TEXT NOT NULL,
  subject INTEGER NOT NULL,
  urgent INTEGER NOT NULL,
  revision INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  not_before INTEGER NOT NULL DEFAULT 0,  -- in milliseconds
  UNIQUE (repository_id, kind, subject)
);
CREATE INDEX errand_in_order ON errand (urgent DESC, id);

CREATE TABLE run (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repository_id INTEGER NOT NULL REFERENCES repository,
  job_id INTEGER UNIQUE REFERENCES job,
  testbed_id INTEGER NOT NULL REFERENCES testbed,
  pull_request INTEGER NOT NULL,
  previous_commit TEXT NOT NULL,
  current_commit TEXT NOT NULL,
  verdict TEXT NOT NULL,
  benchmarks INTEGER NOT NULL,
  regressed INTEGER NOT NULL,
  improved INTEGER NOT NULL,
  pruned INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL DEFAULT (strftime('%s'))
);
CREATE INDEX run_by_repository ON run (repository_id);
CREATE INDEX run_by_commit ON run (repository_id, current_commit);

-- benchgate.report/1, with every round's timings. Apart from run, so that listing runs reads little.
CREATE TABLE report (
  run_id INTEGER PRIMARY KEY REFERENCES run,
  json TEXT NOT NULL
);

-- A commit that has results on a testbed, and what the testbed was at the time.
CREATE TABLE measurement (
  commit_id INTEGER NOT NULL REFERENCES git_commit,
  testbed_id INTEGER NOT NULL REFERENCES testbed,
  run_id INTEGER REFERENCES run,  -- null when it was imported
  device TEXT NOT NULL,
  driver TEXT NOT NULL,
  toolkit TEXT NOT NULL,
  PRIMARY KEY (commit_id, testbed_id)
) WITHOUT ROWID;

-- Clustered so that one benchmark's latest points lie together, however long the history is.
CREATE TABLE result (
  benchmark_id INTEGER NOT NULL REFERENCES benchmark,
  testbed_id INTEGER NOT NULL REFERENCES testbed,
  depth INTEGER NOT NULL,
  commit_id INTEGER NOT NULL REFERENCES git_commit,
  value REAL NOT NULL,
  -- From the commit's own comparison. Null when it has only been the previous side of another's.
  -- The ratio and its interval are in millionths above 1, and the verdict is a number, to keep rows small:
  -- failed, regressed, improved, removed, skipped, new, inconclusive and unchanged are 0 to 7.
  ratio INTEGER,
  low INTEGER,
  high INTEGER,
  verdict INTEGER,
  PRIMARY KEY (benchmark_id, testbed_id, depth, commit_id)
) WITHOUT ROWID;

-- An imported entry of a data.js as it was written, so that an export loses nothing.
CREATE TABLE action_entry (
  id INTEGER PRIMARY KEY,
  testbed_id INTEGER NOT NULL REFERENCES testbed,
  suite TEXT NOT NULL,
  digest TEXT NOT NULL,
  json TEXT NOT NULL,
  UNIQUE (testbed_id, suite, digest)
);

CREATE TABLE token (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repository_id INTEGER NOT NULL REFERENCES repository,
  sha256 TEXT NOT NULL UNIQUE,
  scope TEXT NOT NULL,
  label TEXT NOT NULL,
  created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
  revoked_at INTEGER
);

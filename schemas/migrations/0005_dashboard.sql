-- The [[rule]]s of benchgate.toml at the default branch's tip, in order. Null stands for a key that is not set.
CREATE TABLE rule (
  id INTEGER PRIMARY KEY,
  repository_id INTEGER NOT NULL REFERENCES repository,
  name_pattern TEXT NOT NULL,
  suite_pattern TEXT NOT NULL,
  metric_pattern TEXT NOT NULL,
  threshold REAL,
  unpaired_threshold REAL,
  fail_at REAL,
  gate INTEGER
);

-- What the latest runs showed of each benchmark's rules, for a repository whose files the server cannot read.
CREATE TABLE applied_rule (
  testbed_id INTEGER NOT NULL REFERENCES testbed,
  benchmark_id INTEGER NOT NULL REFERENCES benchmark,
  depth INTEGER NOT NULL,  -- of the commit whose run showed it
  threshold REAL,
  unpaired_threshold REAL,
  gate INTEGER,
  PRIMARY KEY (testbed_id, benchmark_id)
) WITHOUT ROWID;

-- A pull request's commit is not in git_commit, so its run keeps the subject.
ALTER TABLE run ADD COLUMN current_subject TEXT;
-- The benchmarks that failed, and the commands that did.
ALTER TABLE run ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN problems INTEGER NOT NULL DEFAULT 0;
UPDATE run SET (failed, problems) = (
  SELECT coalesce(json_extract(json, '$.summary.failed'), 0), coalesce(json_array_length(json, '$.problems'), 0)
  FROM report WHERE run_id = run.id)
WHERE verdict NOT IN ('unchanged', 'improved') AND EXISTS (SELECT 1 FROM report WHERE run_id = run.id AND json_valid(json));

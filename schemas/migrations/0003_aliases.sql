-- A benchmark's name can change with its neighbours, as when a Go run gains a package. Its results stay under the name
-- that it first had, so that its history goes on.
CREATE TABLE benchmark_alias (
  repository_id INTEGER NOT NULL REFERENCES repository,
  name TEXT NOT NULL,
  suite TEXT NOT NULL,
  stored_name TEXT NOT NULL,
  PRIMARY KEY (repository_id, name, suite)
) WITHOUT ROWID;

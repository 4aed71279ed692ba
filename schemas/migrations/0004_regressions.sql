-- Rows that got slower together on the default branch. src/model/regression.hpp describes the columns.
CREATE TABLE regression (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repository_id INTEGER NOT NULL REFERENCES repository,
  testbed TEXT NOT NULL,
  state TEXT NOT NULL,
  benchmarks TEXT NOT NULL,  -- JSON, as the API gives it
  previous_commit TEXT NOT NULL,
  current_commit TEXT NOT NULL,
  first_previous_commit TEXT NOT NULL,
  first_current_commit TEXT NOT NULL,
  skipped TEXT NOT NULL,     -- separated by spaces
  culprit TEXT NOT NULL,
  run_id INTEGER NOT NULL REFERENCES run,
  pull_request INTEGER NOT NULL,
  accepted_by TEXT NOT NULL,
  reason TEXT NOT NULL,
  fixed_by TEXT NOT NULL,
  note TEXT NOT NULL,
  created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
  updated_at INTEGER NOT NULL DEFAULT (strftime('%s'))
);
CREATE INDEX regression_by_state ON regression (repository_id, state);

-- For a step of a bisect.
ALTER TABLE job ADD COLUMN regression_id INTEGER REFERENCES regression;
CREATE INDEX job_by_regression ON job (regression_id) WHERE regression_id IS NOT NULL;

-- Of an uploaded report, so that sending it again adds no run.
ALTER TABLE run ADD COLUMN digest TEXT;

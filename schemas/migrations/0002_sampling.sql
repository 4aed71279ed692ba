-- How a value was sampled: 0 with the harness's own settings, 1 shortened, and 2 shortened by Google Benchmark's
-- flags. Null for what 0.1.0 stored. That release shortened Google Benchmark alone, so null and 2 are one epoch.
ALTER TABLE result ADD COLUMN sampling INTEGER;

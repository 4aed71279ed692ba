-- The versions of the main libraries that each suite loaded, as a JSON object. Empty where none is known.
ALTER TABLE measurement ADD COLUMN libraries TEXT NOT NULL DEFAULT '';

-- A merge group that was cancelled for this reason is measured if it comes back.
ALTER TABLE job ADD COLUMN left_queue INTEGER NOT NULL DEFAULT 0;
UPDATE job SET left_queue = 1 WHERE kind = 'merge_group' AND detail = 'it left the merge queue';

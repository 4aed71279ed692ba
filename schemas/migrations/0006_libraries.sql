-- The versions of the main libraries that each suite loaded, as a JSON object. Empty where none is known.
ALTER TABLE measurement ADD COLUMN libraries TEXT NOT NULL DEFAULT '';

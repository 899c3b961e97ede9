-- A line's target and changes were one text, `subject`. The step that follows fills these from it, and drops it.
ALTER TABLE deeds ADD COLUMN target TEXT NOT NULL DEFAULT '{}';
ALTER TABLE deeds ADD COLUMN changes TEXT NOT NULL DEFAULT '[]';

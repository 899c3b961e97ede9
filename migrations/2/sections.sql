-- Tickets keep the name that their section had when they were sold, so no other section may take it.
ALTER TABLE dates ADD COLUMN former_names TEXT NOT NULL DEFAULT '[]';

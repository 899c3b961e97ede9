-- The search index. `store/format2/search.rs` fills it.

CREATE TABLE search_texts (
    scope TEXT NOT NULL,
    owner TEXT NOT NULL,
    terms TEXT NOT NULL,
    PRIMARY KEY (scope, owner)
) WITHOUT ROWID;

CREATE TABLE search_terms (
    scope TEXT NOT NULL,
    term TEXT NOT NULL,
    owner TEXT NOT NULL,
    PRIMARY KEY (scope, term, owner)
) WITHOUT ROWID;

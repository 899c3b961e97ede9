-- Who issued each API key. Format 1 numbered its keys from 1, and wrote one line of the journal for each.
-- A key that a key issued has that key's issuer. The operator's own key, `key 0`, has none.

ALTER TABLE api_keys ADD COLUMN issuer TEXT;

WITH RECURSIVE issued AS (
    SELECT row_number() OVER (ORDER BY id) AS key_id, actor FROM deeds WHERE action = 'ISSUE_KEY'
), issuers AS (
    SELECT key_id, actor FROM issued WHERE actor NOT LIKE 'key %'
    UNION ALL SELECT issued.key_id, issuers.actor FROM issued JOIN issuers ON issued.actor = 'key ' || issuers.key_id
)
UPDATE api_keys SET issuer = (SELECT actor FROM issuers WHERE key_id = api_keys.id);

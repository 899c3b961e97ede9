-- Letters, card payments and card returns each kept their own schedule. Now each has a job.
CREATE TABLE jobs (
    id BIGINT PRIMARY KEY,
    kind TEXT NOT NULL,
    task TEXT NOT NULL,
    account TEXT,
    created_at BIGINT NOT NULL,
    due_at BIGINT,
    leased BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    error TEXT,
    resume_after TEXT
) WITHOUT ROWID;
CREATE INDEX jobs_by_due ON jobs (kind, due_at, id);
CREATE INDEX jobs_failing ON jobs (id) WHERE error IS NOT NULL;

CREATE TABLE paces (kind TEXT PRIMARY KEY, rests_until BIGINT NOT NULL) WITHOUT ROWID;

-- A letter keeps its id, which is part of its Message-ID.
INSERT INTO jobs
SELECT id, 'LETTER', '{"do":"Letter","recipient":' || recipient || ',"topic":' || topic || '}', json(recipient) ->> 'account',
    created_at, due_at, 0, attempts, last_error, written_to
FROM letters;
DROP TABLE letters;
DELETE FROM jobs WHERE error IS NOT NULL AND account IN (SELECT id FROM accounts WHERE erased_at IS NOT NULL);

-- The jobs of payments are numbered after every letter, and those of returns after every payment.
UPDATE counters SET name = 'JOB' WHERE name = 'LETTER';
INSERT INTO counters VALUES ('JOB', 0) ON CONFLICT (name) DO NOTHING;

ALTER TABLE card_payments ADD COLUMN job BIGINT;
INSERT INTO jobs
SELECT p.id + c.last, 'CARD_PAYMENT', '{"do":"CardPayment","payment":' || CAST(p.id AS TEXT) || '}', p.account,
    p.created_at, p.due_at, 0, 0, p.trouble, NULL
FROM card_payments p, counters c WHERE c.name = 'JOB' AND (p.due_at IS NOT NULL OR p.state = 'DISPUTED');
UPDATE card_payments SET job = id + (SELECT last FROM counters WHERE name = 'JOB') WHERE due_at IS NOT NULL;
UPDATE counters SET last = last + COALESCE((SELECT max(id) FROM card_payments), 0) WHERE name = 'JOB';
DROP INDEX card_payments_by_due;
ALTER TABLE card_payments DROP COLUMN due_at;
ALTER TABLE card_payments DROP COLUMN trouble;

ALTER TABLE card_returns ADD COLUMN job BIGINT;
INSERT INTO jobs
SELECT r.id + c.last, 'CARD_RETURN', '{"do":"CardReturn","card_return":' || CAST(r.id AS TEXT) || '}', r.account,
    r.created_at, r.due_at, 0, 0, r.trouble, NULL
FROM card_returns r, counters c WHERE c.name = 'JOB'
-- A refused return went back to the wallet. If that is empty, nothing is left to settle.
AND (r.state = 'SENDING' OR r.state = 'REFUSED' AND (SELECT balance FROM wallets WHERE account = r.account) > 0);
UPDATE card_returns SET job = id + (SELECT last FROM counters WHERE name = 'JOB') WHERE due_at IS NOT NULL;
UPDATE counters SET last = last + COALESCE((SELECT max(id) FROM card_returns), 0) WHERE name = 'JOB';
DROP INDEX card_returns_by_due;
ALTER TABLE card_returns DROP COLUMN due_at;
ALTER TABLE card_returns DROP COLUMN trouble;

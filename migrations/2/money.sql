-- Erasure is a time. Format 1 left an empty name, and kept the reasons that organisers had written.
ALTER TABLE accounts ADD COLUMN erased_at BIGINT;
UPDATE accounts SET erased_at = erasures.at FROM (
    SELECT subject, min(at) AS at FROM deeds WHERE action = 'ERASE_ACCOUNT' GROUP BY subject
) erasures WHERE accounts.id = erasures.subject;
CREATE INDEX accounts_erased ON accounts (id) WHERE erased_at IS NOT NULL;

-- A line names its source, which its kind, its note and its card money implied.
ALTER TABLE entries RENAME COLUMN kind TO source;
UPDATE entries SET source = CASE
    WHEN source = 'PAYMENT' THEN 'PURCHASE'
    WHEN source = 'WITHDRAWAL' AND note IS NULL THEN 'CARD_RETURN'
    WHEN source = 'WITHDRAWAL' THEN 'PAID_BY_HAND'
    WHEN note IS NOT NULL THEN 'VOUCHER'
    WHEN card > 0 THEN 'CARD_TOP_UP'
    ELSE 'POINTS'
END WHERE source NOT IN ('CREDIT', 'REFUND');
UPDATE entries SET source = 'CARD_CHECKOUT' WHERE id IN (SELECT entry FROM card_payments WHERE reservation IS NOT NULL);
UPDATE entries SET source = 'FAILED_RETURN' WHERE id IN (SELECT reversal FROM card_returns);
UPDATE entries SET note = NULL
WHERE source IN ('CREDIT', 'PAID_BY_HAND') AND account IN (SELECT id FROM accounts WHERE erased_at IS NOT NULL);

-- The steps that follow fill in places and tenders.
ALTER TABLE reservations RENAME COLUMN seats TO places;
ALTER TABLE reservations ADD COLUMN tenders TEXT NOT NULL DEFAULT '[]';
ALTER TABLE reservations ADD COLUMN card_payment BIGINT;
-- Of a hold's several payments, the one that counts is one that may have been charged, or else the last.
UPDATE reservations SET card_payment = latest.id FROM (
    SELECT reservation, COALESCE(max(CASE WHEN state = 'CONFIRMING' THEN id END), max(id)) AS id
    FROM card_payments GROUP BY reservation
) latest WHERE reservations.id = latest.reservation;

ALTER TABLE tickets ADD COLUMN section TEXT NOT NULL DEFAULT '';
ALTER TABLE tickets ADD COLUMN seat_row BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tickets ADD COLUMN seat_in_row BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tickets ADD COLUMN to_card BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tickets ADD COLUMN card_return BIGINT;

ALTER TABLE card_payments ADD COLUMN gateway TEXT NOT NULL DEFAULT 'toss';
ALTER TABLE card_payments ADD COLUMN errors BIGINT NOT NULL DEFAULT 0;
ALTER TABLE card_payments ADD COLUMN spent BIGINT NOT NULL DEFAULT 0 CHECK (spent >= 0);
ALTER TABLE card_payments ADD COLUMN at_gateway BIGINT;

ALTER TABLE card_returns ADD COLUMN reason TEXT NOT NULL DEFAULT 'UNSPENT';
ALTER TABLE card_returns ADD COLUMN date BIGINT;
ALTER TABLE card_returns ADD COLUMN errors BIGINT NOT NULL DEFAULT 0;
ALTER TABLE card_returns ADD COLUMN reference TEXT;
CREATE INDEX card_returns_by_account ON card_returns (account, id);
CREATE INDEX card_returns_by_date ON card_returns (date) WHERE date IS NOT NULL;

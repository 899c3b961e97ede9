-- One schema for SQLite and PostgreSQL. Times are milliseconds since 1970 in UTC; money is won.
-- Each table but the first two is a `row!` in the domain crate, which says what its columns mean.

CREATE TABLE site (format BIGINT NOT NULL, demo BIGINT NOT NULL);

-- Two writers that started from the same version cannot both commit.
CREATE TABLE changes (version BIGINT PRIMARY KEY, batch_id BIGINT NOT NULL, at BIGINT NOT NULL, events TEXT NOT NULL);
INSERT INTO changes VALUES (0, 0, 0, '[]');

CREATE TABLE counters (name TEXT PRIMARY KEY, last BIGINT NOT NULL) WITHOUT ROWID;

CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT,
    password TEXT,
    external_id TEXT,
    trainee TEXT,
    role TEXT NOT NULL,
    verified BIGINT NOT NULL,
    lang TEXT NOT NULL,
    epoch BIGINT NOT NULL,
    created_at BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX accounts_on_staff ON accounts (role) WHERE role <> 'MEMBER';

CREATE TABLE handles (name TEXT PRIMARY KEY, account TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sessions (
    id BIGINT PRIMARY KEY,
    account TEXT NOT NULL,
    digest TEXT NOT NULL,
    epoch BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE links (
    digest TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    subject TEXT NOT NULL,
    epoch BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX links_by_expiry ON links (expires_at);

CREATE TABLE api_keys (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    digest TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE employees (
    trainee TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT,
    account TEXT,
    active BIGINT NOT NULL,
    epoch BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE wallets (
    account TEXT PRIMARY KEY,
    balance BIGINT NOT NULL CHECK (balance >= 0),
    card BIGINT NOT NULL CHECK (card >= 0)
) WITHOUT ROWID;

CREATE TABLE entries (
    id BIGINT PRIMARY KEY,
    account TEXT NOT NULL,
    kind TEXT NOT NULL,
    amount BIGINT NOT NULL,
    balance_after BIGINT NOT NULL,
    at BIGINT NOT NULL,
    note TEXT,
    card BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX entries_by_account ON entries (account, id);

CREATE TABLE voucher_batches (
    id BIGINT PRIMARY KEY,
    label TEXT NOT NULL,
    amount BIGINT NOT NULL,
    issued BIGINT NOT NULL,
    redeemed BIGINT NOT NULL,
    revoked BIGINT NOT NULL,
    created_at BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE vouchers (digest TEXT PRIMARY KEY, batch BIGINT NOT NULL, entry BIGINT) WITHOUT ROWID;

CREATE TABLE card_payments (
    id BIGINT PRIMARY KEY,
    reference TEXT NOT NULL,
    account TEXT NOT NULL,
    amount BIGINT NOT NULL,
    reservation BIGINT,
    state TEXT NOT NULL,
    gateway_key TEXT,
    checkout_url TEXT,
    entry BIGINT,
    returned BIGINT NOT NULL CHECK (returned <= amount),
    created_at BIGINT NOT NULL,
    due_at BIGINT,
    trouble TEXT
) WITHOUT ROWID;
CREATE INDEX card_payments_by_account ON card_payments (account, id);
CREATE INDEX card_payments_by_due ON card_payments (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE card_returns (
    id BIGINT PRIMARY KEY,
    payment BIGINT NOT NULL,
    account TEXT NOT NULL,
    amount BIGINT NOT NULL,
    state TEXT NOT NULL,
    reversal BIGINT,
    created_at BIGINT NOT NULL,
    due_at BIGINT,
    trouble TEXT
) WITHOUT ROWID;
CREATE INDEX card_returns_by_due ON card_returns (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE concerts (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    artist TEXT NOT NULL,
    description TEXT NOT NULL,
    zone TEXT NOT NULL,
    published BIGINT NOT NULL,
    queue_opens_at BIGINT,
    sale_opens_at BIGINT,
    hold_seconds BIGINT NOT NULL,
    seats_per_buyer BIGINT NOT NULL,
    verified_email_only BIGINT NOT NULL,
    queue TEXT NOT NULL,
    refund_fees TEXT NOT NULL,
    seed TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE dates (
    id BIGINT PRIMARY KEY,
    concert BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    venue TEXT NOT NULL,
    sections TEXT NOT NULL,
    moved_at BIGINT,
    canceled_at BIGINT
);

CREATE TABLE sales (
    concert BIGINT PRIMARY KEY,
    arrivals BIGINT NOT NULL,
    entrants BIGINT,
    paused BIGINT NOT NULL,
    notice TEXT,
    called BIGINT NOT NULL,
    called_through BIGINT NOT NULL,
    called_under BIGINT NOT NULL,
    pace TEXT NOT NULL,
    next_batch_at BIGINT NOT NULL,
    boarding BIGINT NOT NULL,
    revenue BIGINT NOT NULL
) WITHOUT ROWID;

-- No other index: a join appends to one page, wherever its account sorts.
CREATE TABLE tokens (
    concert BIGINT NOT NULL,
    number BIGINT NOT NULL,
    secret BIGINT NOT NULL,
    account TEXT NOT NULL,
    stage TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    seen_at BIGINT NOT NULL,
    hold BIGINT,
    held_until BIGINT NOT NULL,
    PRIMARY KEY (concert, number)
) WITHOUT ROWID;

CREATE TABLE seats (
    date BIGINT NOT NULL,
    number BIGINT NOT NULL,
    state TEXT NOT NULL,
    reservation BIGINT,
    account TEXT,
    held_until BIGINT,
    PRIMARY KEY (date, number)
) WITHOUT ROWID;

CREATE TABLE reservations (
    id BIGINT PRIMARY KEY,
    account TEXT NOT NULL,
    concert BIGINT NOT NULL,
    date BIGINT NOT NULL,
    seats TEXT NOT NULL,
    amount BIGINT NOT NULL,
    refund_fees TEXT NOT NULL,
    state TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    held_until BIGINT NOT NULL,
    payment BIGINT,
    first_ticket BIGINT,
    tickets_refunded BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX reservations_by_account ON reservations (account, id);

CREATE TABLE tickets (
    id BIGINT PRIMARY KEY,
    reservation BIGINT NOT NULL,
    account TEXT NOT NULL,
    date BIGINT NOT NULL,
    seat BIGINT NOT NULL,
    price BIGINT NOT NULL,
    code TEXT NOT NULL,
    issued_at BIGINT NOT NULL,
    checked_in_at BIGINT,
    refund BIGINT
) WITHOUT ROWID;
-- The last defence against selling a seat twice. A batch writes its refunds before its new tickets.
CREATE UNIQUE INDEX tickets_by_seat ON tickets (date, seat) WHERE refund IS NULL;
CREATE INDEX tickets_by_refund ON tickets (date, refund) WHERE refund IS NOT NULL;

CREATE TABLE lectures (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    starts_at BIGINT NOT NULL,
    capacity BIGINT NOT NULL,
    taken BIGINT NOT NULL CHECK (taken <= capacity),
    recent TEXT NOT NULL,
    called_off BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE lecture_texts (
    lecture BIGINT PRIMARY KEY,
    location TEXT NOT NULL,
    trainer TEXT NOT NULL,
    content TEXT NOT NULL
);

CREATE TABLE applications (
    lecture BIGINT NOT NULL,
    trainee TEXT NOT NULL,
    id BIGINT PRIMARY KEY,
    applied_at BIGINT NOT NULL
) WITHOUT ROWID;
CREATE UNIQUE INDEX applications_by_trainee ON applications (trainee, lecture);
CREATE INDEX applications_by_lecture ON applications (lecture, id);

CREATE TABLE waiters (
    lecture BIGINT NOT NULL,
    trainee TEXT NOT NULL,
    id BIGINT NOT NULL,
    PRIMARY KEY (lecture, trainee)
) WITHOUT ROWID;

CREATE TABLE answers (
    caller TEXT NOT NULL,
    name TEXT NOT NULL,
    request TEXT NOT NULL,
    result TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (caller, name)
);
CREATE INDEX answers_by_expiry ON answers (expires_at);

CREATE TABLE deeds (
    id BIGINT PRIMARY KEY,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE letters (
    id BIGINT PRIMARY KEY,
    recipient TEXT NOT NULL,
    topic TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT,
    attempts BIGINT NOT NULL,
    last_error TEXT,
    written_to TEXT
) WITHOUT ROWID;
CREATE INDEX letters_by_due ON letters (due_at, id);

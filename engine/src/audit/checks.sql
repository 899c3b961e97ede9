-- Each check is a heading and a query. Every row that it gives is a violation, described by its one column.

--- A seat has two live tickets
SELECT 'date ' || date || ', seat ' || seat FROM tickets WHERE refund IS NULL GROUP BY date, seat HAVING count(*) > 1;

--- A live ticket's seat is not sold to its reservation
SELECT 'ticket ' || t.id FROM tickets t LEFT JOIN seats s ON s.date = t.date AND s.number = t.seat
WHERE t.refund IS NULL AND (s.state IS NULL OR s.state <> 'SOLD' OR s.reservation <> t.reservation OR s.account <> t.account);

--- A sold seat has no live ticket
SELECT 'date ' || s.date || ', seat ' || s.number FROM seats s WHERE s.state = 'SOLD'
AND NOT EXISTS (SELECT 1 FROM tickets t WHERE t.date = s.date AND t.seat = s.number AND t.refund IS NULL);

--- A held seat has no hold
SELECT 'date ' || s.date || ', seat ' || s.number FROM seats s LEFT JOIN reservations r ON r.id = s.reservation
WHERE s.state = 'HELD' AND (r.id IS NULL OR r.state <> 'HELD' OR r.held_until <> COALESCE(s.held_until, 0));

--- A live hold does not have all its seats
SELECT 'reservation ' || r.id FROM reservations r
LEFT JOIN (SELECT reservation, account, count(*) AS seats FROM seats WHERE state = 'HELD' GROUP BY reservation, account) s
ON s.reservation = r.id AND s.account = r.account
WHERE r.state = 'HELD' AND r.held_until > (SELECT at FROM changes ORDER BY version DESC LIMIT 1) AND COALESCE(s.seats, 0) <> json_array_length(json(r.places));

--- A ticket has no payment
SELECT 'ticket ' || t.id FROM tickets t LEFT JOIN reservations r ON r.id = t.reservation LEFT JOIN entries e ON e.id = r.payment
WHERE e.id IS NULL OR e.source <> 'PURCHASE' OR e.account <> t.account OR e.amount <> -r.amount;

--- A paid reservation does not have its tickets
SELECT 'reservation ' || r.id FROM reservations r LEFT JOIN (
    SELECT reservation, count(*) AS issued, count(refund) AS refunded, sum(price) AS amount FROM tickets GROUP BY reservation
) t ON t.reservation = r.id
WHERE (r.payment IS NOT NULL OR r.state IN ('PAID', 'REFUNDED')) AND (
    t.issued IS NULL OR t.issued <> json_array_length(json(r.places)) OR t.amount <> r.amount OR t.refunded <> r.tickets_refunded
    OR r.state <> CASE WHEN t.refunded = t.issued THEN 'REFUNDED' ELSE 'PAID' END
);

--- A payment is not for exactly one reservation
SELECT 'ledger line ' || id FROM (
    SELECT id, 1 AS sign FROM entries WHERE source = 'PURCHASE' UNION ALL SELECT payment, -1 FROM reservations WHERE payment IS NOT NULL
) sides GROUP BY id HAVING sum(sign) <> 0;

--- A refund is not for exactly one ticket
SELECT 'ledger line ' || id FROM (
    SELECT id, 1 AS sign FROM entries WHERE source = 'REFUND' UNION ALL SELECT refund, -1 FROM tickets WHERE refund IS NOT NULL
) sides GROUP BY id HAVING sum(sign) <> 0;

--- A refund is more than its ticket cost, or went to another account
SELECT 'ticket ' || t.id FROM tickets t JOIN entries e ON e.id = t.refund WHERE e.amount > t.price OR e.account <> t.account;

--- A balance is negative, or is not the sum of its ledger
SELECT 'account ' || account FROM (
    SELECT account, balance AS amount, balance FROM wallets UNION ALL SELECT account, -amount, 0 FROM entries
) sides GROUP BY account HAVING sum(amount) <> 0 OR min(balance) < 0;

--- A ledger line does not follow from the one before
SELECT 'ledger line ' || id FROM (
    SELECT id, balance_after, sum(amount) OVER (PARTITION BY account ORDER BY id) AS running FROM entries
) lines WHERE balance_after <> running OR running < 0;

--- A ledger line moves money the wrong way
SELECT 'ledger line ' || id FROM entries WHERE CASE WHEN source IN ('PURCHASE', 'CARD_RETURN', 'PAID_BY_HAND', 'FORFEIT') THEN amount > 0 ELSE amount < 0 END;

--- A wallet's card money is not the sum of its ledger's, or is more than its balance
SELECT 'account ' || account FROM (
    SELECT account, card, balance - card AS other FROM wallets UNION ALL SELECT account, -card, 0 FROM entries
) sides GROUP BY account HAVING sum(card) <> 0 OR min(other) < 0;

--- A voucher was not credited exactly once, at its value
SELECT 'ledger line ' || id FROM (
    SELECT id, amount, 1 AS sign FROM entries WHERE source = 'VOUCHER'
    UNION ALL SELECT v.entry, b.amount, -1 FROM vouchers v JOIN voucher_batches b ON b.id = v.batch WHERE v.entry IS NOT NULL
) sides GROUP BY id, amount HAVING sum(sign) <> 0;

--- A batch miscounts its vouchers
SELECT 'batch ' || id FROM (
    SELECT id, issued, redeemed FROM voucher_batches
    UNION ALL SELECT batch, -count(*), -count(entry) FROM vouchers GROUP BY batch
) sides GROUP BY id HAVING sum(issued) <> 0 OR sum(redeemed) <> 0;

--- A withdrawal by hand is not in the record of what staff did exactly once
SELECT 'account ' || account FROM (
    SELECT account, -amount AS amount, 1 AS sign FROM entries WHERE source = 'PAID_BY_HAND'
    UNION ALL SELECT json(target) ->> 'account', CAST(json(target) ->> 'amount' AS BIGINT), -1 FROM deeds WHERE action = 'WITHDRAW'
) sides GROUP BY account, amount HAVING sum(sign) <> 0;

--- A concert's revenue is not its payments less its refunds
SELECT 'concert ' || concert FROM (
    SELECT concert, revenue AS amount FROM sales
    UNION ALL SELECT concert, -amount FROM reservations WHERE payment IS NOT NULL
    UNION ALL SELECT r.concert, e.amount FROM tickets t JOIN entries e ON e.id = t.refund JOIN reservations r ON r.id = t.reservation
) sides GROUP BY concert HAVING sum(amount) <> 0;

--- More are active than the limit under which they were called
SELECT 'concert ' || s.concert FROM sales s
WHERE s.called_under < (SELECT count(*) FROM tokens t WHERE t.concert = s.concert AND t.stage = 'ACTIVE');

--- An account is in one line twice
SELECT 'concert ' || concert || ', account ' || account FROM tokens GROUP BY concert, account HAVING count(*) > 1;

--- An entry of the search index has nobody
SELECT s.owner FROM search_texts s
LEFT JOIN accounts a ON s.scope <> 'EMPLOYEE' AND a.id = s.owner LEFT JOIN employees e ON s.scope = 'EMPLOYEE' AND e.trainee = s.owner
WHERE a.id IS NULL AND e.trainee IS NULL;

--- A search term is not among its owner's
SELECT t.owner FROM search_terms t LEFT JOIN search_texts s ON s.scope = t.scope AND s.owner = t.owner
WHERE s.terms IS NULL OR replace(s.terms || ' ', ' ' || t.term || ' ', '') = s.terms || ' ';

--- An account's search term lacks a row
SELECT owner FROM (
    SELECT owner, length(terms) - length(replace(terms, ' ', '')) AS terms FROM search_texts WHERE scope <> 'EMPLOYEE'
    UNION ALL SELECT owner, -1 FROM search_terms
) sides GROUP BY owner HAVING sum(terms) > 0;

--- A lecture is over capacity, or miscounts its applications
SELECT 'lecture ' || l.id FROM lectures l
LEFT JOIN (SELECT lecture, count(*) AS taken FROM applications GROUP BY lecture) a ON a.lecture = l.id
WHERE COALESCE(a.taken, 0) > l.capacity OR COALESCE(a.taken, 0) <> l.taken;

--- A lecture has an employee twice
SELECT 'lecture ' || lecture || ', employee ' || trainee FROM (
    SELECT lecture, trainee FROM applications UNION ALL SELECT lecture, trainee FROM waiters
) places GROUP BY lecture, trainee HAVING count(*) > 1;

--- An account has an employee number that the roster does not give it
SELECT 'account ' || a.id FROM accounts a LEFT JOIN employees e ON e.trainee = a.trainee AND e.account = a.id AND e.active = 1
WHERE a.trainee IS NOT NULL AND e.trainee IS NULL;

--- An erased account still has personal data
SELECT 'account ' || a.id FROM accounts a WHERE a.erased_at IS NOT NULL AND (
    a.name <> '' OR a.email IS NOT NULL OR a.password IS NOT NULL OR a.external_id IS NOT NULL
    OR EXISTS (SELECT 1 FROM entries e WHERE e.account = a.id AND e.source IN ('CREDIT', 'PAID_BY_HAND') AND e.note IS NOT NULL)
);

-- Checks, as in `checks.sql`, that follow each won from a card to an order and back.
-- TENDERS stands for a table with a row for each tender of each reservation.

--- An order's tenders are not its price, or miscount its refunds
SELECT 'reservation ' || reservation FROM (
    SELECT reservation, amount, refunded, amount - refunded AS kept FROM TENDERS
    UNION ALL SELECT id, -amount, 0, 0 FROM reservations WHERE payment IS NOT NULL
    UNION ALL SELECT t.reservation, 0, -e.amount, 0 FROM tickets t JOIN entries e ON e.id = t.refund
) sides GROUP BY reservation HAVING sum(amount) <> 0 OR sum(refunded) <> 0 OR min(kept) < 0;

--- Card money came in or went back without exactly one payment or return of that account and amount
SELECT 'ledger line ' || COALESCE(id, 0) || ', account ' || account FROM (
    SELECT id, account, amount, 1 AS sign FROM entries WHERE source IN ('CARD_TOP_UP', 'CARD_CHECKOUT', 'CARD_RETURN', 'FAILED_RETURN')
    UNION ALL SELECT entry, account, amount, -1 FROM card_payments WHERE state = 'PAID' OR entry IS NOT NULL
    UNION ALL SELECT id, account, -amount, -1 FROM card_returns
    UNION ALL SELECT reversal, account, amount, -1 FROM card_returns WHERE state = 'REFUSED' OR reversal IS NOT NULL
) sides GROUP BY id, account, amount HAVING sum(sign) <> 0;

--- A card payment miscounts what went back, or more went back than it brought
SELECT 'card payment ' || p.id FROM card_payments p
LEFT JOIN (SELECT payment, sum(amount) AS amount FROM card_returns WHERE state <> 'REFUSED' GROUP BY payment) r ON r.payment = p.id
WHERE p.returned <> COALESCE(r.amount, 0) OR p.returned + p.spent > CASE WHEN p.state = 'PAID' THEN p.amount ELSE 0 END;

--- A card payment miscounts what it paid for
SELECT 'card payment ' || COALESCE(id, 0) FROM (
    SELECT id, reservation, spent FROM card_payments
    UNION ALL SELECT payment, reservation, refunded - amount FROM TENDERS WHERE means = 'CARD'
) sides GROUP BY id, reservation HAVING sum(spent) <> 0;

--- A refund's part for the card is not what was sent to that order's card
SELECT 'card return ' || COALESCE(id, 0) FROM (
    SELECT card_return AS id, reservation, to_card AS amount FROM tickets WHERE to_card <> 0
    UNION ALL SELECT r.id, p.reservation, -r.amount FROM card_returns r JOIN card_payments p ON p.id = r.payment
    WHERE r.reason IN ('REFUND', 'DATE_CANCELED')
) sides GROUP BY id, reservation HAVING sum(amount) <> 0;

--- What an account's cards paid is not all in its orders, in its wallet, sent back or paid out
SELECT 'account ' || account FROM (
    SELECT account, amount - returned - spent AS amount FROM card_payments WHERE state = 'PAID'
    UNION ALL SELECT account, refunded - amount FROM TENDERS WHERE means = 'STORED_CARD'
    UNION ALL SELECT account, -card FROM wallets WHERE card <> 0
    UNION ALL SELECT account, card FROM entries WHERE source IN ('PAID_BY_HAND', 'FORFEIT')
) sides GROUP BY account HAVING sum(amount) <> 0;

--- The gateway holds more of a payment than is left after its returns
SELECT 'card payment ' || p.id FROM card_payments p
LEFT JOIN (SELECT payment, sum(amount) AS amount FROM card_returns WHERE state = 'SENT' GROUP BY payment) r ON r.payment = p.id
WHERE p.at_gateway > p.amount - COALESCE(r.amount, 0);

--- The gateway gave back money that is neither a return nor recorded as a withdrawal
SELECT 'account ' || account FROM (
    SELECT account, amount - returned - at_gateway AS amount FROM card_payments WHERE at_gateway < amount - returned
    UNION ALL SELECT account, amount FROM entries WHERE source = 'PAID_BY_HAND'
) sides GROUP BY account HAVING sum(amount) > 0;

--- A card payment or return is not over, and no job is due to finish it
SELECT matters.name FROM (
    SELECT 'card payment ' || id AS name, job FROM card_payments WHERE state IN ('OPEN', 'CONFIRMING')
    UNION ALL SELECT 'card return ' || id, job FROM card_returns WHERE state = 'SENDING'
) matters LEFT JOIN jobs j ON j.id = matters.job WHERE j.due_at IS NULL;

//! Replays the ledger of each account that has used a card, to learn what paid for each order.
//!
//! Format 1 forgot that money was a card's once it was spent, so a refund stranded it in the wallet. Here a refund makes
//! it card money again, and whatever was bought or paid back by hand afterwards uses it up as it would have.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::AnyConnection;
use usher_domain::state::Kind::{Integer, Json, Text};

use super::bulk;
use crate::{
    Error,
    store::{self, Dialect, Param::Str},
};

const STEP_ACCOUNTS: usize = 1_000;

#[derive(Deserialize)]
struct Line {
    id: i64,
    account: String,
    source: String,
    amount: i64,
    balance_after: i64,
}

/// A card payment that was made at checkout.
#[derive(Clone, Copy, Deserialize)]
struct Charge {
    entry: i64,
    id: i64,
    reservation: i64,
    amount: i64,
    returned: i64,
}

#[derive(Clone, Copy, Default)]
struct Tender {
    amount: i64,
    refunded: i64,
}

#[derive(Default)]
struct Order {
    charge: Option<Charge>,
    card: Tender,
    stored_card: Tender,
    wallet: Tender,
}

#[derive(Default)]
struct Replay {
    /// By their ledger lines.
    charges: BTreeMap<i64, Charge>,
    /// The order of each purchase and refund, by its ledger line.
    order_of: BTreeMap<i64, i64>,
    orders: BTreeMap<i64, Order>,
    /// Each account's card money.
    wallets: BTreeMap<String, i64>,
    /// Each line's change to that.
    lines: Vec<(i64, i64)>,
}

pub(super) async fn run(connection: &mut AnyConnection, dialect: Dialect) -> Result<(), Error> {
    // Tickets have no index by account.
    let refunds = store::columns(
        &mut *connection,
        dialect,
        &[("refund", Integer), ("reservation", Integer)],
        "FROM tickets WHERE refund IS NOT NULL AND account IN (SELECT account FROM card_payments WHERE state = 'PAID')",
        &[],
    );
    let refunds: BTreeMap<i64, i64> = refunds.await?.into_iter().collect();
    let next = format!(
        "FROM card_payments WHERE state = 'PAID' AND account > $1 GROUP BY account ORDER BY account LIMIT {STEP_ACCOUNTS}"
    );
    let mut after = String::new();
    while let Some([last]) =
        store::columns::<[String; 1]>(&mut *connection, dialect, &[("account", Text)], &next, &[Str(&after)])
            .await?
            .pop()
    {
        let replay = read(connection, dialect, [&after, &last], &refunds).await?;
        replay.write(connection, dialect).await?;
        after = last;
    }
    Ok(())
}

async fn read(
    connection: &mut AnyConnection,
    dialect: Dialect,
    accounts: [&str; 2],
    refunds: &BTreeMap<i64, i64>,
) -> Result<Replay, Error> {
    let params = accounts.map(Str);
    let paid = "FROM card_payments WHERE state = 'PAID' AND account > $1 AND account <= $2";
    let theirs = format!("account IN (SELECT account {paid})");

    let columns = ["entry", "id", "reservation", "amount", "returned"].map(|name| (name, Integer));
    let rest = format!("{paid} AND reservation IS NOT NULL");
    let charges: Vec<Charge> = store::columns(&mut *connection, dialect, &columns, &rest, &params).await?;
    let rest = format!("FROM reservations WHERE payment IS NOT NULL AND {theirs}");
    let purchases =
        store::columns(&mut *connection, dialect, &[("payment", Integer), ("id", Integer)], &rest, &params).await?;
    let columns =
        [("id", Integer), ("account", Text), ("source", Text), ("amount", Integer), ("balance_after", Integer)];
    let rest = format!("FROM entries WHERE {theirs}");
    let mut lines: Vec<Line> = store::columns(&mut *connection, dialect, &columns, &rest, &params).await?;
    lines.sort_by_key(|line| line.id);

    let refunds = lines.iter().filter_map(|line| Some((line.id, *refunds.get(&line.id)?)));
    let mut replay = Replay {
        charges: charges.into_iter().map(|charge| (charge.entry, charge)).collect(),
        order_of: purchases.into_iter().chain(refunds).collect(),
        ..Replay::default()
    };
    lines.into_iter().for_each(|line| replay.take(line));
    Ok(replay)
}

impl Replay {
    fn take(&mut self, line: Line) {
        let before = self.wallets.get(&line.account).copied().unwrap_or(0);
        let change = match (line.source.as_str(), self.order_of.get(&line.id).copied()) {
            ("CARD_TOP_UP" | "CARD_CHECKOUT" | "CARD_RETURN" | "FAILED_RETURN", _) => line.amount,
            ("PAID_BY_HAND", _) => line.amount.max(-before),
            ("PURCHASE", Some(order)) => {
                let card_money = before - before.min(line.balance_after);
                // A charge at checkout and its purchase were one transaction, so their lines are neighbours.
                let charge = self.charges.get(&(line.id - 1)).filter(|charge| charge.reservation == order).copied();
                self.orders.insert(order, Order::paid(-line.amount, card_money, charge));
                -card_money
            }
            ("REFUND", Some(order)) => self.orders.entry(order).or_default().refund(line.amount),
            _ => 0,
        };
        self.wallets.insert(line.account, before + change);
        self.lines.push((line.id, change));
    }

    async fn write(mut self, connection: &mut AnyConnection, dialect: Dialect) -> Result<(), Error> {
        self.orders.values_mut().for_each(Order::fit_to_charge);
        let spent = |order: &Order| Some((order.charge?.id, order.card.amount - order.card.refunded));
        let payments: Vec<_> = self.orders.values().filter_map(spent).collect();
        let orders: Vec<_> = self.orders.iter().map(|(id, order)| (id, order.tenders())).collect();
        let wallets = Vec::from_iter(self.wallets);
        bulk::update(connection, dialect, "card_payments", &[("id", Integer), ("spent", Integer)], &payments).await?;
        bulk::update(connection, dialect, "reservations", &[("id", Integer), ("tenders", Json)], &orders).await?;
        bulk::update(connection, dialect, "wallets", &[("account", Text), ("card", Integer)], &wallets).await?;
        bulk::update(connection, dialect, "entries", &[("id", Integer), ("card", Integer)], &self.lines).await
    }
}

impl Order {
    fn paid(price: i64, card_money: i64, charge: Option<Charge>) -> Self {
        let tender = |amount| Tender { amount, refunded: 0 };
        let by_card = charge.map_or(0, |charge| charge.amount.min(card_money));
        Self {
            charge,
            card: tender(by_card),
            stored_card: tender(card_money - by_card),
            wallet: tender(price - card_money),
        }
    }

    /// Gives the part that was a card's. It all went to the wallet.
    fn refund(&mut self, amount: i64) -> i64 {
        let mut left = amount;
        let [card, stored_card, _] = [&mut self.card, &mut self.stored_card, &mut self.wallet].map(|tender| {
            let part = left.min(tender.amount - tender.refunded);
            tender.refunded += part;
            left -= part;
            part
        });
        card + stored_card
    }

    /// Format 1 could send a top-up's money back against this charge. As much of the order is then the top-up's.
    fn fit_to_charge(&mut self) {
        let room = self.charge.map_or(0, |charge| charge.amount - charge.returned);
        let excess = (self.card.amount - self.card.refunded - room).max(0);
        self.card.amount -= excess;
        self.stored_card.amount += excess;
    }

    fn tenders(&self) -> Vec<Value> {
        let all = [("CARD", self.card), ("STORED_CARD", self.stored_card), ("WALLET", self.wallet)];
        let spell = |(means, Tender { amount, refunded }): (&str, Tender)| {
            let payment = self.charge.filter(|_| means == "CARD").map(|charge| charge.id);
            json!({"means": means, "amount": amount, "refunded": refunded, "cardPayment": payment})
        };
        all.into_iter().filter(|(_, tender)| tender.amount > 0).map(spell).collect()
    }
}

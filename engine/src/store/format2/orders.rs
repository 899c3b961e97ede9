//! Writes into each order and ticket where its seats are, and that the wallet paid. The ledger's replay corrects that.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::AnyConnection;
use usher_domain::state::Kind::{Integer, Json, Text};

use super::bulk::{self, STEP_ROWS};
use crate::{
    Error,
    store::{self, Dialect, Param::Int},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Section {
    name: String,
    rows: i64,
    seats_per_row: i64,
}

#[derive(Deserialize)]
struct Order {
    id: i64,
    date: i64,
    /// Each seat's number and price.
    seats: Vec<(i64, i64)>,
    amount: i64,
    first_ticket: Option<i64>,
    refunded: Option<i64>,
}

const REFUNDED: &str = "CASE WHEN r.tickets_refunded > 0 THEN (
    SELECT sum(e.amount) FROM tickets t JOIN entries e ON e.id = t.refund
    WHERE t.id >= r.first_ticket AND t.id < r.first_ticket + json_array_length(json(r.places))
) END";

pub(super) async fn run(connection: &mut AnyConnection, dialect: Dialect) -> Result<(), Error> {
    let dates = store::columns(&mut *connection, dialect, &[("id", Integer), ("sections", Json)], "FROM dates", &[]);
    let dates: HashMap<i64, Vec<Section>> = dates.await?.into_iter().collect();
    let old = [
        ("r.id", Integer),
        ("r.date", Integer),
        ("r.places", Json),
        ("r.amount", Integer),
        ("r.first_ticket", Integer),
        (REFUNDED, Integer),
    ];
    let (rest, mut after) = (format!("FROM reservations r WHERE r.id > $1 ORDER BY r.id LIMIT {STEP_ROWS}"), 0);
    while let found = store::columns::<Order>(&mut *connection, dialect, &old, &rest, &[Int(after)]).await?
        && let Some(last) = found.last()
    {
        after = last.id;
        let (mut orders, mut tickets) = (Vec::new(), Vec::new());
        for order in &found {
            let sections = dates.get(&order.date).map_or(&[][..], Vec::as_slice);
            let mut places = Vec::new();
            for (index, &(number, price)) in (0..).zip(&order.seats) {
                let (section, row, seat) = place(sections, number);
                places.push(json!({"number": number, "section": section, "row": row, "seat": seat, "price": price}));
                tickets.extend(order.first_ticket.map(|first| (first + index, section, row, seat)));
            }
            orders.push((order.id, places, tenders(order)));
        }
        bulk::update(
            connection,
            dialect,
            "reservations",
            &[("id", Integer), ("places", Json), ("tenders", Json)],
            &orders,
        )
        .await?;
        let columns = [("id", Integer), ("section", Text), ("seat_row", Integer), ("seat_in_row", Integer)];
        bulk::update(connection, dialect, "tickets", &columns, &tickets).await?;
    }
    Ok(())
}

/// The section, the row and the seat in it. A hall may have shrunk since a seat was refunded, and then they are lost.
fn place(sections: &[Section], number: i64) -> (&str, i64, i64) {
    let mut index = number - 1;
    for Section { name, rows, seats_per_row } in sections {
        if index < rows * seats_per_row {
            return (name, index / seats_per_row + 1, index % seats_per_row + 1);
        }
        index -= rows * seats_per_row;
    }
    ("?", 0, number)
}

fn tenders(order: &Order) -> Vec<Value> {
    let tender = json!({"means": "WALLET", "amount": order.amount, "refunded": order.refunded.unwrap_or(0)});
    Vec::from_iter((order.first_ticket.is_some() && order.amount > 0).then_some(tender))
}

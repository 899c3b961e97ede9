//! The calls that set up a sale, and that take a buyer from the line to the door.

use serde_json::{Value, json};
use usher_domain::{Caller, Code, ConcertId, DateId, ReservationId, TicketId, Won, ticket::Receipt};

use super::{Call, Numbers, id, index};
use crate::{
    simulation::model::{
        concert::{self, Rules, Section},
        queue,
        seating::{self, Wish},
        ticket,
    },
    site::{START, at, form},
};

impl Call<'_> {
    pub async fn concert(&self, command: &concert::Command) -> Numbers {
        use concert::Command::*;
        let Self { node, caller, .. } = self;
        match *command {
            CreateConcert { ref rules, starts, ref sections } => {
                let mut fields = concert_fields(rules);
                fields["dates"] = json!([date_fields(starts, sections)]);
                let made = node.create_concert(caller, form(fields)).await?;
                return Ok(vec![index(made.concert_id.0), index(made.dates[0].date_id.0)]);
            }
            EditConcert { concert, ref rules } => {
                node.edit_concert(caller, ConcertId(id(concert)), form(concert_fields(rules))).await?;
            }
            AddDate { concert, starts, ref sections } => {
                let made = node.add_date(caller, ConcertId(id(concert)), form(date_fields(starts, sections))).await?;
                return Ok(vec![index(made.date_id.0)]);
            }
            EditDate { date, starts, ref sections } => {
                node.edit_date(caller, DateId(id(date)), form(date_fields(starts, sections))).await?;
            }
            CancelDate { date } => node.cancel_date(caller, DateId(id(date))).await?,
        }
        Ok(vec![])
    }

    pub async fn queue(&self, command: queue::Command) -> Numbers {
        use queue::Command::*;
        let Self { node, caller, client } = self;
        match command {
            Join { concert } => {
                let token = node.join(caller, ConcertId(id(concert))).await?.value.token;
                // An old idempotency key brings back an old token.
                let mut tokens = client.tokens.lock();
                let kept = tokens.entry((caller.account()?, concert)).or_insert(token);
                *kept = std::cmp::max_by_key(*kept, token, |token| token.number);
                return Ok(vec![token.number.into()]);
            }
            Leave => node.leave(caller).await?,
            Steer { concert, paused, limit, batch_size } => {
                let fields = json!({"paused": paused, "activeLimit": limit, "batchSize": batch_size});
                node.steer(caller, ConcertId(id(concert)), form(fields)).await?;
            }
            Dates { concert } => {
                self.catch_up().await;
                let rows = node.dates(caller, ConcertId(id(concert))).await?;
                let mut dates: Vec<i64> = rows.iter().map(|row| index(row.id().0)).collect();
                dates.sort_unstable();
                return Ok(dates);
            }
        }
        Ok(vec![])
    }

    pub async fn seating(&self, command: &seating::Command) -> Numbers {
        use seating::Command::*;
        let Self { node, caller, client } = self;
        match *command {
            Seats { concert, date } => {
                self.catch_up().await;
                let rows = node.seats(caller, ConcertId(id(concert)), DateId(id(date)), 1).await?;
                return Ok(rows.iter().map(|row| i64::from(!row.available) + i64::from(row.mine)).collect());
            }
            Hold { date, ref wish } => {
                let fields = match *wish {
                    Wish::These(ref seats) => json!({"dateId": id(date), "seatNumbers": seats}),
                    Wish::Best { section, count } => {
                        json!({"dateId": id(date), "bestAvailable": {"section": id(section), "count": count}})
                    }
                };
                let held = node.hold(caller, form(fields)).await?.value;
                let until = (held.hold_expires_at - START.stamp()).num_seconds();
                let seats = held.seat_numbers.iter().map(|seat| seat.0.into());
                return Ok([index(held.reservation_id.0), held.amount.0, until].into_iter().chain(seats).collect());
            }
            CancelHold { order } => drop(node.cancel_hold(caller, ReservationId(id(order))).await?),
            BlockSeats { date, ref seats } => {
                node.block_seats(caller, DateId(id(date)), form(json!({"seatNumbers": seats}))).await?;
            }
            ReleaseSeats { date, ref seats } => {
                node.release_seats(caller, DateId(id(date)), form(json!({"seatNumbers": seats}))).await?;
            }
            GiveSeats { date, ref seats, account } => {
                let fields = json!({"seatNumbers": seats, "userId": client.account(account)});
                return node.give_seats(caller, DateId(id(date)), form(fields)).await.map(receipt);
            }
        }
        Ok(vec![])
    }

    pub async fn ticket(&self, command: ticket::Command) -> Numbers {
        use ticket::Command::*;
        let Self { node, caller, .. } = self;
        match command {
            Pay { order } => Ok(receipt(node.pay(caller, ReservationId(id(order))).await?.value)),
            Refund { ticket, shown } => {
                let refund = node.refund(caller, TicketId(id(ticket)), shown.map(Won)).await?;
                Ok(vec![refund.amount.0, refund.to_card.0])
            }
            CheckIn { ticket, date } => {
                let fields = json!({"dateId": id(date), "code": self.code_of(TicketId(id(ticket))).await});
                node.check_in(caller, form(fields)).await.map(|_| vec![])
            }
            UndoCheckIn { ticket } => node.undo_check_in(caller, TicketId(id(ticket))).await.map(|()| vec![]),
        }
    }

    /// A read may trail another node's write, which the model does not allow for.
    pub async fn catch_up(&self) {
        self.node.catch_up().await.unwrap();
    }

    async fn code_of(&self, ticket: TicketId) -> String {
        match self.node.order_of_ticket(&Caller::operator(), ticket).await {
            Err(refusal) if refusal.code == Code::ResourceNotFound => "no such code".into(),
            order => order.unwrap().tickets.iter().find(|row| row.ticket_id == ticket).unwrap().code.to_string(),
        }
    }
}

fn receipt(receipt: Receipt) -> Vec<i64> {
    [receipt.amount.0].into_iter().chain(receipt.tickets.iter().map(|ticket| index(ticket.ticket_id.0))).collect()
}

fn concert_fields(rules: &Rules) -> Value {
    let fees = rules.fees.iter().map(|(days, percent)| json!({"withinDays": days, "percent": percent}));
    let queue = rules.queue;
    json!({
        "name": "Model Night", "artist": "The Invariants", "published": rules.published,
        "queueOpensAt": rules.queue_opens.map(at), "saleOpensAt": rules.sale_opens.map(at),
        "verifiedEmailOnly": rules.verified_only, "holdSeconds": rules.hold_seconds,
        "seatsPerBuyer": rules.seats_per_buyer, "refundFees": fees.collect::<Vec<_>>(),
        "queue": {
            "activeLimit": queue.limit, "tokenSeconds": queue.token_seconds, "idleSeconds": queue.idle_seconds,
            "mode": if queue.in_batches { "BATCH" } else { "COUNTER" },
            "batchSize": queue.batch_size, "batchSeconds": queue.batch_seconds,
            "earlyArrivals": if queue.shuffles { "SHUFFLE" } else { "IN_ORDER" },
        },
    })
}

fn date_fields(starts: i64, sections: &[Section]) -> Value {
    let section =
        |one: &Section| json!({"name": one.name, "rows": one.rows, "seatsPerRow": one.width, "price": one.price});
    json!({"startsAt": at(starts), "venue": "Model Hall", "sections": sections.iter().map(section).collect::<Vec<_>>()})
}

//! Payment, orders and refunds.

mod door;
mod guests;
mod search;

use std::collections::BTreeSet;

pub use door::Attendee;
pub(crate) use door::USED_TICKETS;
pub use guests::FOUND_AT_THE_DOOR;
pub use search::Sold;
use usher_domain::{
    AccountId, Caller, Code, DateId, Instant, Made, Page, PageQuery, ReservationId, TicketId, Won,
    seating::{Reservation, SeatState},
    ticket::{self, Order, Receipt, Refund, Ticket},
};

use crate::{Engine, Outcome, scheduler::STEP_ROWS, store::Param::Int};

const COMING_ORDERS: usize = 100;

impl Engine {
    pub async fn pay(&self, caller: &Caller, id: ReservationId) -> Outcome<Made<Receipt>> {
        self.note_activity(caller).await;
        self.write(caller, move |world, caller| ticket::pay(world, caller, id)).await
    }

    /// `shown` is the amount that the buyer agreed to, if a page showed one.
    pub async fn refund(&self, caller: &Caller, id: TicketId, shown: Option<Won>) -> Outcome<Refund> {
        self.write(caller, move |world, caller| ticket::refund(world, caller, id, shown)).await
    }

    /// For its owner or an organiser.
    pub async fn order(&self, caller: &Caller, id: ReservationId) -> Outcome<Order> {
        caller.known()?;
        let reservation = self.store.get::<Reservation>(id).await?.ok_or(Code::ResourceNotFound)?;
        caller.may_see(reservation.account)?;
        Ok(self.as_orders(&[reservation]).await?.pop().ok_or(Code::ResourceNotFound)?)
    }

    /// The caller's paid orders for dates that start after `since`: the soonest hundred.
    pub async fn coming_orders(&self, caller: &Caller, since: Instant) -> Outcome<Vec<Order>> {
        let (account, mut owned) = (caller.account()?, BTreeSet::new());
        for hall in self.views().shows.values().flat_map(|show| show.open_halls(since)) {
            let seats = hall.of(account).iter().filter_map(|&number| hall.get(number));
            let sold = seats.filter(|seat| seat.state == SeatState::Sold);
            owned.extend(sold.filter_map(|seat| Some((hall.date.starts_at, seat.reservation?))));
        }
        let ids: Vec<ReservationId> = owned.into_iter().take(COMING_ORDERS).map(|(_, id)| id).collect();
        self.as_orders(&self.store.index::<Reservation>(ids).await?.into_values().collect::<Vec<_>>()).await
    }

    /// When an order was paid, if it was.
    pub async fn paid_at(&self, caller: &Caller, order: &Order) -> Outcome<Option<Instant>> {
        caller.may_see(order.user_id)?;
        let Some(first) = order.tickets.first() else { return Ok(None) };
        Ok(self.store.get::<Ticket>(first.ticket_id).await?.map(|ticket| ticket.issued_at))
    }

    /// The order that a ticket is part of.
    pub async fn order_of_ticket(&self, caller: &Caller, id: TicketId) -> Outcome<Order> {
        caller.known()?;
        self.order(caller, self.store.get::<Ticket>(id).await?.ok_or(Code::ResourceNotFound)?.reservation).await
    }

    /// An account's orders. With `paid_only`, without the holds that were never paid.
    pub async fn orders(
        &self,
        caller: &Caller,
        account: AccountId,
        paid_only: bool,
        query: PageQuery,
    ) -> Outcome<Page<Order>> {
        caller.may_see(account)?;
        let (paging, condition) = (query.check()?, if paid_only { "payment IS NOT NULL" } else { "true" });
        let reservations = self.store.owned(account, condition, Some(paging)).await?;
        Ok(paging.page(self.as_orders(&reservations).await?, |order| order.key.0))
    }

    /// Goes on from wherever it stopped, since what is left to do is just the tickets that are still live.
    pub(crate) async fn refund_canceled_dates(&self) -> Outcome<()> {
        let dates: Vec<DateId> = {
            let views = self.views();
            let halls = views.shows.values().flat_map(|show| show.halls.values());
            halls.filter(|hall| hall.date.canceled_at.is_some() && hall.sold() > 0).map(|hall| hall.date.id).collect()
        };
        for date in dates {
            let (live, params) = ("WHERE date = $1 AND refund IS NULL LIMIT $2", [Int(date.0), Int(STEP_ROWS as i64)]);
            while let tickets = self.store.select::<Ticket>(live, &params).await?
                && !tickets.is_empty()
            {
                let orders: BTreeSet<ReservationId> = tickets.iter().map(|ticket| ticket.reservation).collect();
                self.submit_each(Vec::from_iter(orders), |world, &id| ticket::refund_canceled(world, id)).await?;
            }
        }
        Ok(())
    }

    async fn as_orders(&self, reservations: &[Reservation]) -> Outcome<Vec<Order>> {
        let ids: Vec<TicketId> = reservations.iter().flat_map(Reservation::ticket_ids).collect();
        let tickets = self.store.index::<Ticket>(ids).await?;
        self.look(|views| {
            let order = |reservation: &Reservation| {
                let show = views.show(reservation.concert)?;
                let date = &show.halls.get(&reservation.date).ok_or(Code::ResourceNotFound)?.date;
                let own: Vec<Ticket> = reservation.ticket_ids().filter_map(|id| tickets.get(&id).cloned()).collect();
                Ok(Order::new(reservation, (&show.concert, date), &own, self.now()))
            };
            reservations.iter().map(order).collect()
        })
        .await
    }
}

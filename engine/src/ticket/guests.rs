//! Finding a date's guests for the door.

use usher_domain::{
    AccountId, Caller, Code, DateId, ReservationId, SeatNumber,
    search::{Scope, Sought, Words},
    seating::{Reservation, SeatState},
    state::Kind,
    ticket::Ticket,
};

use super::Attendee;
use crate::{
    Engine, Error, Outcome,
    search::{Found, List},
    store::Param::{Int, Str},
};

/// The most tickets that a name finds.
pub const FOUND_AT_THE_DOOR: usize = 20;

impl Engine {
    /// A date's live tickets: all of those with a booking number or a whole address, or the first few with a name.
    pub async fn find_at_door(&self, caller: &Caller, date: DateId, typed: &str) -> Outcome<Vec<Attendee>> {
        caller.door_staff()?;
        let Sought { booking, address, name } = Sought::new(typed);
        let mut tickets = Vec::new();
        if let Some(booking) = booking {
            tickets = self.booked(date, booking).await?;
        } else if let Some(address) = address {
            let accounts: Vec<AccountId> = self.accounts_at(&address).await?.iter().map(|account| account.id).collect();
            tickets = self.held_by(date, &accounts, usize::MAX).await?;
        } else if name.is_none() {
            let first = format!("WHERE t.date = $1 AND t.refund IS NULL ORDER BY t.seat LIMIT {FOUND_AT_THE_DOOR}");
            tickets = self.store.door().select(&first, &[Int(date.0)]).await?;
        }
        if let Some(name) = name {
            let mut named = self.named(date, &name).await?;
            named.retain(|ticket| !tickets.contains(ticket));
            tickets.extend(named.into_iter().take(FOUND_AT_THE_DOOR.saturating_sub(tickets.len())));
        }
        Ok(self.with_holders(date, tickets).await?.into_iter().map(Attendee::masked).collect())
    }

    async fn booked(&self, date: DateId, booking: ReservationId) -> Result<Vec<Ticket>, Error> {
        let reservation = self.store.get::<Reservation>(booking).await?.filter(|reservation| reservation.date == date);
        let ids = reservation.iter().flat_map(Reservation::ticket_ids).collect();
        let tickets = self.store.door().in_order::<Ticket>(ids).await?;
        Ok(tickets.into_iter().filter(|ticket| ticket.refund.is_none()).collect())
    }

    async fn named(&self, date: DateId, name: &Words) -> Outcome<Vec<Ticket>> {
        let (filter, most) = ("t.date = $1 AND t.refund IS NULL", FOUND_AT_THE_DOOR);
        let live = List { scopes: &[Scope::Name], account: "account", filter, order: "t.seat", most };
        match self.store.door().search(name, live, date.0).await? {
            Found::Rows(tickets) => Ok(tickets),
            Found::Accounts(accounts) => self.held_by(date, &accounts, most).await,
        }
    }

    /// The first tickets of these accounts, by seat. The views know whose each seat is.
    async fn held_by(&self, date: DateId, accounts: &[AccountId], most: usize) -> Outcome<Vec<Ticket>> {
        let sold = self.look(|views| {
            let hall = views.hall(date).ok_or(Code::ResourceNotFound)?;
            let seats = accounts.iter().flat_map(|&account| hall.of(account)).filter_map(|&number| hall.get(number));
            Ok(seats.filter(|seat| seat.state == SeatState::Sold).map(|seat| seat.number).collect())
        });
        let mut seats: Vec<SeatNumber> = sold.await?;
        seats.sort_unstable();
        seats.truncate(most);
        let dialect = self.store.dialect;
        let on_seats = format!(
            "SELECT (SELECT id FROM tickets WHERE date = $2 AND refund IS NULL AND seat BETWEEN {seat} AND {seat} ORDER BY seat) AS found FROM {}",
            dialect.elements(),
            seat = dialect.element(None, Kind::Integer),
        );
        let live = format!("SELECT found FROM ({on_seats}) on_seats WHERE found IS NOT NULL");
        let seats = serde_json::to_string(&seats).map_err(Error::from)?;
        let tickets = self.store.door().rows::<Ticket>(&live, &[Str(&seats), Int(date.0)]).await?;
        // This node may not have heard yet that a seat was sold again.
        Ok(tickets.into_iter().filter(|ticket| accounts.contains(&ticket.account)).collect())
    }
}

//! Who holds a ticket, and letting them in.

use usher_domain::{
    Caller, Code, ConcertId, DateId, Refusal, Text, TicketId,
    account::Account,
    concert::Event,
    seating::Place,
    ticket::{self, Admission, CheckInForm, Ticket},
};

use crate::{Engine, Outcome, store::Param::Int};

/// A date's live tickets that have been let in.
pub(crate) const USED_TICKETS: &str = "WHERE date = $1 AND refund IS NULL AND checked_in_at IS NOT NULL";
/// The door stays open for latecomers, and for a day-long event.
const DOOR_OPEN_DAYS: i64 = 1;

/// A ticket and its holder.
#[derive(Clone, Debug)]
pub struct Attendee {
    pub ticket: Ticket,
    pub event: Event,
    pub place: Place,
    pub name: Text,
    /// At the door, only enough of it to tell namesakes apart.
    pub email: Option<Text>,
}

impl Attendee {
    /// `bu…1@example.org`. A short address shows its first letter alone.
    pub(super) fn masked(self) -> Self {
        let mask = |(user, host): (&str, &str)| {
            let letters: Vec<char> = user.chars().collect();
            let (first, last) = if letters.len() > 5 { (2, 1) } else { (1, 0) };
            let shown = letters.iter().take(first).chain(&['…']).chain(&letters[letters.len() - last..]);
            format!("{}@{host}", shown.collect::<String>()).into()
        };
        Self { email: self.email.as_deref().and_then(|email| email.split_once('@')).map(mask), ..self }
    }
}

impl Engine {
    pub async fn check_in(&self, caller: &Caller, form: CheckInForm) -> Outcome<Admission> {
        self.write(caller, move |world, caller| ticket::check_in(world, caller, &form)).await
    }

    pub async fn undo_check_in(&self, caller: &Caller, id: TicketId) -> Outcome<()> {
        self.write(caller, move |world, caller| ticket::undo_check_in(world, caller, id)).await
    }

    /// The dates that a door could be for, soonest first.
    pub fn door_dates(&self, caller: &Caller) -> Outcome<Vec<(DateId, Event)>> {
        caller.door_staff()?;
        let (views, since) = (self.views(), self.now().plus_days(-DOOR_OPEN_DAYS));
        let mut dates: Vec<_> = (views.shows.values())
            .flat_map(|show| show.open_halls(since).map(move |hall| (show, hall)))
            .filter(|(show, hall)| show.concert.published || hall.sold() > 0)
            .map(|(show, hall)| (hall.date.id, Event::new(&show.concert, &hall.date)))
            .collect();
        dates.sort_by_key(|(_, event)| event.starts_at);
        Ok(dates)
    }

    /// Whose ticket has this code, whatever its date and even if it was refunded.
    pub async fn holder_at_door(&self, caller: &Caller, code: &str) -> Outcome<Attendee> {
        caller.door_staff()?;
        let ticket = self.ticket_with_code(code).await?.ok_or(Code::ResourceNotFound)?;
        let holder = self.with_holders(ticket.date, vec![ticket]).await?.pop().ok_or(Code::Unexpected)?;
        Ok(holder.masked())
    }

    /// How many of a date's live tickets have been used, and how many there are.
    pub async fn turnout(&self, caller: &Caller, date: DateId) -> Outcome<(u32, u32)> {
        caller.door_staff()?;
        let sold = self.look(|views| Ok(views.hall(date).ok_or(Code::ResourceNotFound)?.sold())).await?;
        let used = format!("SELECT 1 FROM tickets {USED_TICKETS}");
        Ok((self.store.door().count(&used, &[Int(date.0)]).await?, sold))
    }

    /// Everyone with a live ticket, by date and seat.
    pub async fn attendees(&self, caller: &Caller, concert: ConcertId) -> Outcome<Vec<Attendee>> {
        caller.organiser()?;
        let mut attendees = Vec::new();
        for date in self.concert(caller, concert).await?.dates {
            let live = "WHERE date = $1 AND refund IS NULL ORDER BY seat";
            let tickets = self.store.console().select(live, &[Int(date.date_id.0)]).await?;
            attendees.extend(self.with_holders(date.date_id, tickets).await?);
        }
        Ok(attendees)
    }

    pub(super) async fn with_holders(&self, date: DateId, tickets: Vec<Ticket>) -> Outcome<Vec<Attendee>> {
        let event = self
            .look(|views| {
                let date = &views.hall(date).ok_or(Code::ResourceNotFound)?.date;
                Ok(Event::new(&views.show(date.concert)?.concert, date))
            })
            .await?;
        let holders =
            self.store.index::<Account>(tickets.iter().map(|ticket| ticket.account).collect::<Vec<_>>()).await?;
        let attendee = |ticket: Ticket| {
            let Account { name, email, .. } = holders.get(&ticket.account)?.clone();
            Some(Attendee { event: event.clone(), place: ticket.place(), name, email, ticket })
        };
        let attendees: Option<_> = tickets.into_iter().map(attendee).collect();
        attendees.ok_or_else(|| Refusal::unexpected("a ticket has no holder"))
    }
}

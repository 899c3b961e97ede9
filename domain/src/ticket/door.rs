//! Letting a ticket in, once.

use super::Ticket;
use crate::{
    Caller, Code, DateId, Decision, Fault, Refusal, Text, TicketId, Timestamp, World,
    account::Account,
    concert::Date,
    journal::{self, Action, Target},
    seating::Place,
};

form! {
    pub struct CheckInForm {
        pub date_id: Option<DateId>,
        pub code: String,
    }
}

wire! {
    pub struct Admission {
        pub ticket_id: TicketId,
        pub name: Text,
        pub place: Option<Place>,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub checked_in_at: Timestamp,
    }
}

pub fn check_in(world: &mut World, caller: &Caller, form: &CheckInForm) -> Decision<Admission> {
    caller.door_staff()?;
    let date = world.require::<Date>(&form.date_id.ok_or_else(|| Fault::required().at("dateId"))?)?;
    let id = Ticket::id_in(&form.code).ok_or(Code::ResourceNotFound)?;
    let ticket =
        world.get::<Ticket>(&id)?.filter(|ticket| ticket.has_code(&form.code)).ok_or(Code::ResourceNotFound)?;
    if ticket.refund.is_some() {
        return Err(Code::TicketRefunded.into());
    }
    if ticket.date != date.id {
        return Err(Code::WrongDate.into());
    }
    if date.canceled_at.is_some() {
        return Err(Code::TicketRefunded.into());
    }
    if ticket.checked_in_at.is_some() {
        return Err(Refusal { checked_in_at: ticket.checked_in_at, ..Code::AlreadyCheckedIn.into() }.into());
    }
    let (name, place) = (world.require::<Account>(&ticket.account)?.name, Some(ticket.place()));
    world.put(Ticket { checked_in_at: Some(world.now), ..ticket });
    Ok(Admission { ticket_id: id, name, place, checked_in_at: world.now.stamp() })
}

pub fn undo_check_in(world: &mut World, caller: &Caller, id: TicketId) -> Decision<()> {
    caller.door_staff()?;
    let ticket = world.require::<Ticket>(&id)?;
    if ticket.checked_in_at.is_some() {
        journal::record(world, caller, Action::UndoCheckIn, Target::Ticket { ticket: id });
        world.put(Ticket { checked_in_at: None, ..ticket });
    }
    Ok(())
}

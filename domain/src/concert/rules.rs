//! Creating and correcting concerts and dates.

use super::{Concert, ConcertForm, Date, DateForm, QueueRules, form::DATES, sections};
use crate::{
    Caller, Code, ConcertId, DateId, Decision, Fault, Instant, TicketId, World,
    input::{self, Checks},
    journal::{self, Action, Target},
    mail::{self, Topic},
    queue::Sale,
    secret,
    state::Sequence,
    ticket::Ticket,
};

const LONGEST_DELAY_SECONDS: i64 = 12 * 3600;

wire! {
    pub struct NewConcert {
        pub concert_id: ConcertId,
        pub dates: Vec<NewDate>,
    }

    pub struct NewDate {
        pub date_id: DateId,
    }
}

pub fn create(world: &mut World, caller: &Caller, form: &ConcertForm) -> Decision<NewConcert> {
    caller.organiser()?;
    let mut concert = Concert {
        id: ConcertId(world.next(Sequence::Concert)),
        name: Default::default(),
        artist: Default::default(),
        description: Default::default(),
        zone: world.site.zone.clone(),
        published: true,
        queue_opens_at: None,
        sale_opens_at: None,
        hold_seconds: Concert::HOLD_SECONDS,
        seats_per_buyer: Concert::SEATS_PER_BUYER,
        verified_email_only: false,
        queue: QueueRules::default(),
        refund_fees: [].into(),
        seed: secret::generate(world.rng).into(),
        created_at: world.now,
    };
    let mut checks = Checks::default();
    checks.require("name", &form.name);
    checks.require("artist", &form.artist);
    form.apply(&mut concert, world.zones, &mut checks);
    let forms = form.dates.as_deref().unwrap_or_default();
    checks.take("dates", input::count(forms.len(), DATES));
    if let Err(fault) = sections::check_total(forms.iter().take(*DATES.end()).map(DateForm::section_count).sum()) {
        // Refused before any date is made, since making them all would hold up the writer.
        return Err(fault.at("dates").into());
    }
    let dates = (forms.iter().take(*DATES.end()).enumerate())
        .map(|(index, form)| new_date(world, &concert, form, &format!("dates[{index}]."), &mut checks))
        .collect();
    checks.finish()?;

    let concert_id = concert.id;
    journal::record(world, caller, Action::CreateConcert, Target::named(&concert.name));
    world.insert(Sale::new(concert_id));
    world.insert(concert);
    Ok(NewConcert { concert_id, dates })
}

pub fn edit(world: &mut World, caller: &Caller, id: ConcertId, form: &ConcertForm) -> Decision<()> {
    caller.organiser()?;
    let (before, mut sale) = (world.require::<Concert>(&id)?, world.require::<Sale>(&id)?);
    let (mut concert, mut checks) = (before.clone(), Checks::default());
    form.apply(&mut concert, world.zones, &mut checks);
    if form.dates.is_some() {
        checks.fail("dates", Fault::new("회차는 하나씩 따로 수정합니다.", "Dates are corrected one by one."));
    }
    if concert.shuffles() != before.shuffles() && sale.arrivals > 0 {
        let fault = Fault::new("대기가 시작된 뒤에는 바꿀 수 없습니다.", "This cannot change once people have joined.");
        checks.fail("queue.earlyArrivals", fault);
    }
    checks.finish()?;

    if sale.arrivals == 0 && sale.entrants.take().is_some() {
        // A draw of nobody published the seed. The real one needs a seed that no one knows.
        concert.seed = secret::generate(world.rng).into();
    }
    if (concert.queue, concert.sale_opens_at) != (before.queue, before.sale_opens_at) {
        sale.restart_timetable(&concert, world.now);
    }
    journal::record_correction(world, caller, (Action::EditConcert, Target::named(&concert.name)), (&before, &concert));
    world.put(sale);
    world.put(concert);
    world.unsettle(id);
    Ok(())
}

pub fn add_date(world: &mut World, caller: &Caller, id: ConcertId, form: &DateForm) -> Decision<NewDate> {
    caller.organiser()?;
    let concert = world.require::<Concert>(&id)?;
    let counts = sections::counts(world, id);
    let mut checks = Checks::default();
    checks.take("dates", input::count(counts.len() + 1, DATES));
    checks.take("sections", sections::check_total(counts.iter().sum::<usize>() + form.section_count()));
    let date = new_date(world, &concert, form, "", &mut checks);
    checks.finish()?;
    journal::record(world, caller, Action::AddDate, Target::Date { concert: concert.name, date: date.date_id });
    Ok(date)
}

/// `used` are the date's tickets that have been let in. When it is put off, and not just delayed, they are good again.
pub fn edit_date(world: &mut World, caller: &Caller, id: DateId, form: &DateForm, used: &[TicketId]) -> Decision<()> {
    caller.organiser()?;
    let before = world.require::<Date>(&id)?;
    let concert = world.require::<Concert>(&before.concert)?;
    if before.canceled_at.is_some() {
        return Err(Code::SaleClosed.into());
    }
    let (mut date, mut checks) = (before.clone(), Checks::default());
    form.apply(&mut date, &|text| read_start(world, &concert, text, Some(before.starts_at)), "", &mut checks);
    checks.take("sections", sections::check_change(world, &before, &date, form.basis.as_ref()));
    checks.finish()?;
    date.former_names = sections::former_names(world, &before, &date);

    if date.starts_at > before.starts_at.plus_seconds(LONGEST_DELAY_SECONDS) {
        for ticket in world.get_all::<Ticket>(used.iter().copied())?.into_iter().flatten() {
            world.put(Ticket { checked_in_at: None, ..ticket });
        }
    }
    if date.starts_at != before.starts_at {
        date.moved_at = Some(world.now);
        mail::post_to_holders(world, id, Topic::DateMoved { date: id });
    } else if date.venue != before.venue && date.is_open(world.now) {
        mail::post_to_holders(world, id, Topic::NewVenue { date: id });
    }
    let target = Target::Date { concert: concert.name, date: id };
    journal::record_correction(world, caller, (Action::EditDate, target), (&before, &date));
    world.put(date);
    Ok(())
}

/// Ends the sale at once. A scheduler then refunds the tickets, a bounded number at a time.
pub fn cancel_date(world: &mut World, caller: &Caller, id: DateId) -> Decision<()> {
    caller.organiser()?;
    let date = world.require::<Date>(&id)?;
    if date.canceled_at.is_none() {
        let concert = world.require::<Concert>(&date.concert)?;
        journal::record(world, caller, Action::CancelDate, Target::Date { concert: concert.name, date: id });
        mail::post_to_holders(world, id, Topic::DateCanceled { date: id });
        world.put(Date { canceled_at: Some(world.now), ..date });
    }
    Ok(())
}

fn new_date(world: &mut World, concert: &Concert, form: &DateForm, path: &str, checks: &mut Checks) -> NewDate {
    let date_id = DateId(world.next(Sequence::Date));
    let mut date = Date {
        id: date_id,
        concert: concert.id,
        starts_at: Instant::default(),
        venue: Default::default(),
        sections: [].into(),
        moved_at: None,
        canceled_at: None,
        former_names: [].into(),
    };
    form.apply(&mut date, &|text| read_start(world, concert, text, None), path, checks);
    world.insert(date);
    NewDate { date_id }
}

/// A start is in the future, unless it stays as it was.
fn read_start(world: &World, concert: &Concert, text: &str, before: Option<Instant>) -> Result<Instant, Fault> {
    Some(world.zones.read(text, &concert.zone)?)
        .filter(|&start| start > world.now || Some(start) == before)
        .ok_or_else(Fault::past)
}

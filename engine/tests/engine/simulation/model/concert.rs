//! Concerts and dates, as organisers make and correct them.

use super::{INVALID, Model, Reply, account::Who, push, queue::Line, refuse_if};

#[derive(Clone, Debug)]
pub enum Command {
    CreateConcert { rules: Rules, starts: i64, sections: Vec<Section> },
    EditConcert { concert: usize, rules: Rules },
    AddDate { concert: usize, starts: i64, sections: Vec<Section> },
    EditDate { date: usize, starts: i64, sections: Vec<Section> },
    CancelDate { date: usize },
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub published: bool,
    pub queue_opens: Option<i64>,
    pub sale_opens: Option<i64>,
    pub verified_only: bool,
    pub hold_seconds: i64,
    pub seats_per_buyer: usize,
    /// Days before the start, and the percentage that is kept within them.
    pub fees: Vec<(i64, i64)>,
    pub queue: QueueRules,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueueRules {
    pub limit: usize,
    pub token_seconds: i64,
    pub idle_seconds: Option<i64>,
    pub in_batches: bool,
    pub batch_size: usize,
    pub batch_seconds: i64,
    pub shuffles: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Section {
    pub name: char,
    pub rows: i64,
    pub width: i64,
    pub price: i64,
}

#[derive(Clone)]
pub struct Concert {
    pub rules: Rules,
    pub created: i64,
    pub line: Line,
    pub revenue: i64,
}

#[derive(Clone, Default)]
pub struct Date {
    pub concert: usize,
    pub starts: i64,
    pub sections: Vec<Section>,
    pub moved: Option<i64>,
    pub canceled: bool,
    pub blocked: Vec<i64>,
    /// The section and name of each renaming since seats were taken.
    former_names: Vec<(usize, char)>,
}

impl Date {
    pub fn is_open(&self, now: i64) -> bool {
        !self.canceled && now < self.starts
    }

    /// The price of each seat, in order of number.
    pub fn prices(&self) -> Vec<i64> {
        self.sections.iter().flat_map(|section| vec![section.price; (section.rows * section.width) as usize]).collect()
    }
}

impl Model {
    pub(super) fn on_concert(&mut self, who: Who, command: &Command) -> Reply {
        who.organises()?;
        match command.clone() {
            Command::CreateConcert { rules, starts, sections } => {
                let date = self.add_date(self.concerts.len(), starts, sections)?;
                let concert = Concert { rules, created: self.now, line: Line::default(), revenue: 0 };
                Ok(vec![push(&mut self.concerts, concert) as i64, date[0]])
            }
            Command::EditConcert { concert, rules } => self.edit_concert(concert, rules),
            Command::AddDate { concert, starts, sections } => self.add_date(concert, starts, sections),
            Command::EditDate { date, starts, sections } => self.edit_date(date, starts, sections),
            Command::CancelDate { date } => {
                if !std::mem::replace(&mut self.dates[date].canceled, true) {
                    self.write_letter();
                }
                Ok(vec![])
            }
        }
    }

    fn edit_concert(&mut self, id: usize, rules: Rules) -> Reply {
        let concert = &mut self.concerts[id];
        refuse_if(rules.queue.shuffles != concert.rules.queue.shuffles && concert.line.arrivals > 0, INVALID)?;
        let retimed = (rules.queue, rules.sale_opens) != (concert.rules.queue, concert.rules.sale_opens);
        concert.rules = rules;
        if retimed {
            concert.skip_to_next_batch(self.now);
        }
        self.settle(id);
        Ok(vec![])
    }

    fn add_date(&mut self, concert: usize, starts: i64, sections: Vec<Section>) -> Reply {
        refuse_if(starts <= self.now, INVALID)?;
        Ok(vec![push(&mut self.dates, Date { concert, starts, sections, ..Date::default() }) as i64])
    }

    fn edit_date(&mut self, id: usize, starts: i64, sections: Vec<Section>) -> Reply {
        let shape = |sections: &[Section]| sections.iter().map(|one| (one.rows, one.width)).collect::<Vec<_>>();
        let date = &self.dates[id];
        let moves = starts != date.starts;
        refuse_if(date.canceled, "SALE_CLOSED")?;
        refuse_if(moves && starts <= self.now, INVALID)?;
        let was_named = |name| date.sections.iter().any(|old| old.name == name);
        let shifts = sections.iter().zip(&date.sections).any(|(new, old)| new.name != old.name && was_named(new.name));
        let reshapes = !shape(&sections).starts_with(&shape(&date.sections));
        let is_borrowed = |(index, new): (usize, &Section)| {
            date.sections.get(index).is_none_or(|old| old.name != new.name)
                && date.former_names.iter().any(|&(_, name)| name == new.name)
                && !date.former_names.contains(&(index, new.name))
        };
        let (borrows, is_empty) = (sections.iter().enumerate().any(is_borrowed), self.taken(id).is_empty());
        refuse_if((shifts || borrows || reshapes) && !is_empty, INVALID)?;
        let date = &mut self.dates[id];
        date.former_names.extend(date.sections.iter().map(|section| section.name).enumerate());
        date.former_names.retain(|&(index, name)| !is_empty && sections[index].name != name);
        if starts - date.starts > super::DAY / 2 {
            let live = self.tickets.iter_mut().filter(|ticket| ticket.refund.is_none());
            live.filter(|ticket| self.orders[ticket.order].date == id).for_each(|ticket| ticket.used = false);
        }
        (self.dates[id].starts, self.dates[id].sections) = (starts, sections);
        if moves {
            self.dates[id].moved = Some(self.now);
            self.write_letter();
        }
        Ok(vec![])
    }
}

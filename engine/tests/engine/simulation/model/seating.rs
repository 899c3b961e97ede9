//! Holds, and the seats that an organiser blocks or gives away.

use super::{Code, INVALID, Model, NOT_FOUND, Reply, account::Who, push, refuse_if};

#[derive(Clone, Debug)]
pub enum Command {
    /// A look at the first section.
    Seats {
        concert: usize,
        date: usize,
    },
    Hold {
        date: usize,
        wish: Wish,
    },
    CancelHold {
        order: usize,
    },
    BlockSeats {
        date: usize,
        seats: Vec<i64>,
    },
    ReleaseSeats {
        date: usize,
        seats: Vec<i64>,
    },
    GiveSeats {
        date: usize,
        seats: Vec<i64>,
        account: usize,
    },
}

#[derive(Clone, Debug)]
pub enum Wish {
    /// In rising order.
    These(Vec<i64>),
    Best {
        section: usize,
        count: usize,
    },
}

#[derive(Clone)]
pub struct Order {
    pub account: usize,
    pub date: usize,
    pub seats: Vec<i64>,
    pub prices: Vec<i64>,
    /// The terms when it was made.
    pub fees: Vec<(i64, i64)>,
    pub made: i64,
    pub until: i64,
    pub paid: super::ticket::Paid,
    pub canceled: bool,
    /// None until it is paid.
    pub tickets: Vec<usize>,
}

impl Order {
    pub fn amount(&self) -> i64 {
        self.prices.iter().sum()
    }
}

impl Model {
    pub(super) fn on_seating(&mut self, who: Who, command: &Command) -> Reply {
        match *command {
            Command::Seats { concert, date } => {
                let account = self.browse(who, concert)?;
                refuse_if(self.dates[date].concert != concert, NOT_FOUND)?;
                let (first, taken, own) =
                    (self.dates[date].sections[0], self.taken(date), self.seats_of(account, date));
                let shown = |seat| i64::from(taken.contains(&seat)) + i64::from(own.contains(&seat));
                return Ok((1..=first.rows * first.width).map(shown).collect());
            }
            Command::Hold { date, ref wish } => return self.hold(who, date, wish),
            Command::CancelHold { order } => {
                self.own_order(who, order)?;
                refuse_if(self.state(order) == "PAID", "ALREADY_PAID")?;
                if self.state(order) == "HELD" {
                    self.orders[order].canceled = true;
                    self.void_windows(order);
                }
            }
            Command::BlockSeats { date, ref seats } => {
                who.organises().and(self.check_numbers(date, seats))?;
                self.unblock_unsold(date, seats)?;
                self.dates[date].blocked.extend(seats);
            }
            Command::ReleaseSeats { date, ref seats } => {
                who.organises().and(self.check_numbers(date, seats))?;
                self.dates[date].blocked.retain(|seat| !seats.contains(seat));
            }
            Command::GiveSeats { date, ref seats, account } => {
                who.organises().and(self.check_numbers(date, seats))?;
                refuse_if(self.accounts[account].erased, INVALID)?;
                refuse_if(self.dates[date].canceled, "SALE_CLOSED")?;
                self.unblock_unsold(date, seats)?;
                let order = self.reserve(account, date, seats.clone(), self.now);
                self.orders[order].prices.fill(0);
                self.issue(order, None)?;
                return Ok(self.receipt(order));
            }
        }
        Ok(vec![])
    }

    fn hold(&mut self, who: Who, date: usize, wish: &Wish) -> Reply {
        let concert = self.dates[date].concert;
        let account = self.admitted(who, who.line).and(self.admitted(who, concert))?;
        let rules = &self.concerts[concert].rules;
        refuse_if(!rules.published, NOT_FOUND)?;
        let count = match *wish {
            Wish::These(ref seats) => self.check_numbers(date, seats).map(|()| seats.len())?,
            Wish::Best { section, count } => self.dates[date].sections.get(section).and(Some(count)).ok_or(INVALID)?,
        };
        refuse_if(!self.dates[date].is_open(self.now), "SALE_CLOSED")?;
        let order = if let Some(id) = self.held_by(account, concert) {
            let held = &self.orders[id];
            refuse_if(held.date != date || !matches!(wish, Wish::These(seats) if *seats == held.seats), "HOLD_EXISTS")?;
            id
        } else {
            refuse_if(self.seats_of(account, date).len() + count > rules.seats_per_buyer, "SEAT_LIMIT")?;
            let choices = match *wish {
                Wish::These(ref seats) => vec![seats.clone()],
                Wish::Best { section, count } => self.runs(date, section, count as i64),
            };
            let taken = self.taken(date);
            let free = choices.into_iter().find(|seats| seats.iter().all(|seat| !taken.contains(seat)));
            let until = (self.now + rules.hold_seconds).min(self.turn_ends(account, concert));
            self.reserve(account, date, free.ok_or("SEAT_TAKEN")?, until)
        };
        let held = &self.orders[order];
        Ok([&[order as i64, held.amount(), held.until], &held.seats[..]].concat())
    }

    /// Every run of neighbours in a section, best first: the front row, then the middle, then the left.
    fn runs(&self, date: usize, section: usize, count: i64) -> Vec<Vec<i64>> {
        let sections = &self.dates[date].sections;
        let before: i64 = sections[..section].iter().map(|earlier| earlier.rows * earlier.width).sum();
        let width = sections[section].width;
        let mut lefts: Vec<i64> = (0..=width - count).collect();
        lefts.sort_by_key(|&left| left.abs_diff(width - count - left));
        let firsts = (0..sections[section].rows).flat_map(|row| lefts.iter().map(move |left| row * width + left + 1));
        firsts.map(|first| (before + first..before + first + count).collect()).collect()
    }

    fn reserve(&mut self, account: usize, date: usize, seats: Vec<i64>, until: i64) -> usize {
        let prices = seats.iter().map(|&seat| self.dates[date].prices()[seat as usize - 1]).collect();
        let fees = self.concerts[self.dates[date].concert].rules.fees.clone();
        let (made, paid) = (self.now, Default::default());
        push(
            &mut self.orders,
            Order { account, date, seats, prices, fees, made, until, paid, canceled: false, tickets: vec![] },
        )
    }

    fn check_numbers(&self, date: usize, seats: &[i64]) -> Result<(), Code> {
        refuse_if(seats.iter().any(|&seat| seat > self.dates[date].prices().len() as i64), INVALID)
    }

    fn unblock_unsold(&mut self, date: usize, seats: &[i64]) -> Result<(), Code> {
        let (taken, blocked) = (self.taken(date), &mut self.dates[date].blocked);
        refuse_if(seats.iter().any(|seat| taken.contains(seat) && !blocked.contains(seat)), "SEAT_TAKEN")?;
        blocked.retain(|seat| !seats.contains(seat));
        Ok(())
    }

    pub(super) fn own_order(&self, who: Who, id: usize) -> Result<&Order, Code> {
        let account = who.account()?;
        self.orders.get(id).filter(|order| order.account == account).ok_or(NOT_FOUND)
    }

    /// As the API spells it.
    pub fn state(&self, id: usize) -> &'static str {
        let order = &self.orders[id];
        match order.tickets[..] {
            [] if order.canceled => "CANCELED",
            [] if order.until <= self.now => "LAPSED",
            [] => "HELD",
            ref tickets if tickets.iter().all(|&ticket| self.tickets[ticket].refund.is_some()) => "REFUNDED",
            _ => "PAID",
        }
    }

    pub(super) fn held_by(&self, account: usize, concert: usize) -> Option<usize> {
        (0..self.orders.len()).find(|&id| {
            let order = &self.orders[id];
            order.account == account && self.dates[order.date].concert == concert && self.state(id) == "HELD"
        })
    }

    /// The seats that an order has now.
    fn kept(&self, id: usize) -> Vec<i64> {
        let order = &self.orders[id];
        if self.state(id) == "HELD" {
            return order.seats.clone();
        }
        let tickets = order.tickets.iter().map(|&ticket| &self.tickets[ticket]);
        tickets.filter(|ticket| ticket.refund.is_none()).map(|ticket| ticket.seat).collect()
    }

    pub(super) fn seats_of(&self, account: usize, date: usize) -> Vec<i64> {
        let orders = self.orders.iter().enumerate();
        orders
            .filter(|(_, order)| (order.account, order.date) == (account, date))
            .flat_map(|(id, _)| self.kept(id))
            .collect()
    }

    pub fn taken(&self, date: usize) -> Vec<i64> {
        let orders = (0..self.orders.len()).filter(|&id| self.orders[id].date == date);
        let mut seats: Vec<i64> = orders.flat_map(|id| self.kept(id)).chain(self.dates[date].blocked.clone()).collect();
        seats.sort_unstable();
        seats
    }

    /// How many seats are sold or blocked.
    pub(super) fn gone_for_good(&self, date: usize) -> usize {
        let sold =
            self.tickets.iter().filter(|ticket| ticket.refund.is_none() && self.orders[ticket.order].date == date);
        sold.count() + self.dates[date].blocked.len()
    }
}

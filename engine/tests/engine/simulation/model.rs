//! What Usher should do, written the slow and obvious way, and sharing no code with it.

use std::collections::BTreeMap;

use usher_domain::Code;

pub const PEOPLE: usize = 12;
pub const SEATS: i64 = 10;
pub const PRICE: i64 = 3_000;
pub const SEATS_PER_BUYER: usize = 3;
pub const HOLD_SECONDS: i64 = 40;
pub const TOKEN_SECONDS: i64 = 150;
pub const IDLE_SECONDS: i64 = 30;

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Join(usize),
    Leave(usize),
    Browse(usize),
    /// A run of seats, by its first and its length.
    Hold(usize, i64, i64),
    /// These three act on the person's last reservation.
    Cancel(usize),
    Pay(usize),
    Refund(usize, usize),
    CheckIn(usize, usize),
    /// With a number for its idempotency key.
    Charge(usize, i64, u8),
    Credit(usize, i64),
    Withdraw(usize, i64),
    Block(i64),
    Release(i64),
    Steer(bool, usize),
    CancelDate,
    Apply(usize),
    Drop(usize),
    Wait(usize),
    StopWaiting(usize),
    Resize(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Active,
    Aside,
    Back,
}

struct Token {
    person: usize,
    stage: Stage,
    expires: i64,
    seen: i64,
}

struct Order {
    person: usize,
    seats: Vec<i64>,
    until: i64,
    canceled: bool,
    /// For each ticket, whether it is refunded and whether it is used.
    tickets: Vec<(bool, bool)>,
}

#[derive(Default)]
pub struct Model {
    pub now: i64,
    pub balances: [i64; PEOPLE],
    pub enrolled: Vec<usize>,
    pub waitlist: Vec<usize>,
    sets_aside: bool,
    limit: usize,
    capacity: usize,
    paused: bool,
    date_canceled: bool,
    /// In order of arrival.
    line: Vec<Token>,
    orders: Vec<Order>,
    blocked: Vec<i64>,
    keys: BTreeMap<(usize, u8), i64>,
}

fn refuse_if(wrong: bool, code: Code) -> Result<(), Code> {
    if wrong { Err(code) } else { Ok(()) }
}

impl Model {
    pub fn new(limit: usize, capacity: usize, sets_aside: bool) -> Self {
        Self { limit, capacity, sets_aside, ..Self::default() }
    }

    pub fn run(&mut self, command: Command) -> Result<(), Code> {
        match command {
            Command::Join(person) => self.join(person),
            Command::Leave(person) => self.leave(person),
            Command::Browse(person) => self.admitted(person),
            Command::Hold(person, first, count) => self.hold(person, (first..first + count).collect()),
            Command::Cancel(person) => self.cancel(person),
            Command::Pay(person) => self.pay(person),
            Command::Refund(person, ticket) => self.refund(person, ticket),
            Command::CheckIn(person, ticket) => self.check_in(person, ticket),
            Command::Charge(person, amount, key) => self.charge(person, amount, key),
            Command::Credit(person, amount) => self.add(person, amount),
            Command::Withdraw(person, amount) => self.add(person, -amount),
            Command::Block(seat) => {
                self.blocked.retain(|&other| other != seat);
                refuse_if(self.taken().contains(&seat), Code::SeatTaken).map(|()| self.blocked.push(seat))
            }
            Command::Release(seat) => {
                self.blocked.retain(|&other| other != seat);
                Ok(())
            }
            Command::Steer(paused, limit) => {
                (self.paused, self.limit) = (paused, limit);
                self.settle();
                Ok(())
            }
            Command::CancelDate => {
                self.date_canceled = true;
                Ok(())
            }
            lecture => self.lecture(lecture),
        }
    }

    /// The schedulers.
    pub fn tick(&mut self) {
        self.settle();
        for order in self.orders.iter_mut().filter(|_| self.date_canceled) {
            for (refunded, _) in order.tickets.iter_mut().filter(|(refunded, _)| !refunded) {
                *refunded = true;
                self.balances[order.person] += PRICE;
            }
        }
    }

    /// As `Site::places` gives it.
    pub fn place(&self, person: usize) -> i64 {
        let Some(index) = self.token(person) else { return -2 };
        match self.line[index].stage {
            Stage::Active => 0,
            Stage::Aside => -1,
            Stage::Back => 1,
            Stage::Waiting => self.line[..=index].iter().filter(|token| token.stage == Stage::Waiting).count() as i64,
        }
    }

    pub fn taken(&self) -> Vec<i64> {
        let mut seats: Vec<i64> =
            (0..PEOPLE).flat_map(|person| self.seats_of(person)).chain(self.blocked.clone()).collect();
        seats.sort_unstable();
        seats
    }

    fn seats_of(&self, person: usize) -> Vec<i64> {
        let keeps =
            |order: &Order, index: usize| order.tickets.get(index).map_or(self.is_held(order), |ticket| !ticket.0);
        let orders = self.orders.iter().filter(|order| order.person == person);
        orders
            .flat_map(|order| (0..order.seats.len()).filter(move |&i| keeps(order, i)).map(|i| order.seats[i]))
            .collect()
    }

    fn is_held(&self, order: &Order) -> bool {
        order.tickets.is_empty() && !order.canceled && self.now < order.until
    }

    fn held_by(&self, person: usize) -> Option<usize> {
        self.orders.iter().position(|order| order.person == person && self.is_held(order))
    }

    fn last_order(&self, person: usize) -> Result<usize, Code> {
        self.orders.iter().rposition(|order| order.person == person).ok_or(Code::ResourceNotFound)
    }

    fn token(&self, person: usize) -> Option<usize> {
        self.line.iter().position(|token| token.person == person && self.now < token.expires)
    }

    fn admitted(&mut self, person: usize) -> Result<(), Code> {
        let index = self.token(person).ok_or(Code::InvalidQueueToken)?;
        refuse_if(self.line[index].stage != Stage::Active, Code::StillWaiting)
            .map(|()| self.line[index].seen = self.now)
    }

    fn settle(&mut self) {
        self.line.retain(|token| self.now < token.expires);
        if self.paused {
            return;
        }
        let at =
            |line: &[Token], stage| (0..line.len()).filter(|&index| line[index].stage == stage).collect::<Vec<_>>();
        let next = [at(&self.line, Stage::Back), at(&self.line, Stage::Waiting)].concat();
        let mut idle = at(&self.line, Stage::Active);
        let unplaced = if next.is_empty() { 0 } else { (next.len() + idle.len()).saturating_sub(self.limit) };
        idle.retain(|&i| {
            self.sets_aside
                && self.now - self.line[i].seen >= IDLE_SECONDS
                && self.held_by(self.line[i].person).is_none()
        });
        idle.sort_by_key(|&index| self.line[index].seen);
        idle.into_iter().take(unplaced).for_each(|index| self.line[index].stage = Stage::Aside);
        for index in next.into_iter().take(self.limit.saturating_sub(at(&self.line, Stage::Active).len())) {
            let token = &mut self.line[index];
            (token.stage, token.seen, token.expires) = (Stage::Active, self.now, self.now + TOKEN_SECONDS);
        }
    }

    fn join(&mut self, person: usize) -> Result<(), Code> {
        refuse_if(self.date_canceled, Code::SaleClosed)?;
        let expires = self.now + TOKEN_SECONDS;
        match self.token(person).map(|index| &mut self.line[index]) {
            None => self.line.push(Token { person, stage: Stage::Waiting, expires, seen: 0 }),
            Some(token) if token.stage == Stage::Aside => (token.stage, token.expires) = (Stage::Back, expires),
            Some(token) if token.stage != Stage::Active => token.expires = expires,
            Some(_) => {}
        }
        self.settle();
        Ok(())
    }

    fn leave(&mut self, person: usize) -> Result<(), Code> {
        self.line.remove(self.token(person).ok_or(Code::InvalidQueueToken)?);
        if let Some(order) = self.held_by(person) {
            self.orders[order].canceled = true;
        }
        self.settle();
        Ok(())
    }

    fn hold(&mut self, person: usize, seats: Vec<i64>) -> Result<(), Code> {
        self.admitted(person)?;
        refuse_if(seats.iter().any(|&seat| seat > SEATS), Code::InvalidRequest)?;
        refuse_if(self.date_canceled, Code::SaleClosed)?;
        if let Some(order) = self.held_by(person) {
            return refuse_if(self.orders[order].seats != seats, Code::HoldExists);
        }
        refuse_if(self.seats_of(person).len() + seats.len() > SEATS_PER_BUYER, Code::SeatLimit)?;
        refuse_if(self.taken().iter().any(|seat| seats.contains(seat)), Code::SeatTaken)?;
        let until = (self.now + HOLD_SECONDS).min(self.line[self.token(person).unwrap()].expires);
        self.orders.push(Order { person, seats, until, canceled: false, tickets: Vec::new() });
        Ok(())
    }

    fn cancel(&mut self, person: usize) -> Result<(), Code> {
        let _ = self.admitted(person);
        let index = self.last_order(person)?;
        refuse_if(self.orders[index].tickets.iter().any(|ticket| !ticket.0), Code::AlreadyPaid)?;
        self.orders[index].canceled |= self.is_held(&self.orders[index]);
        Ok(())
    }

    fn pay(&mut self, person: usize) -> Result<(), Code> {
        let (admitted, index) = (self.admitted(person), self.last_order(person)?);
        let order = &self.orders[index];
        if !order.tickets.is_empty() {
            return Ok(());
        }
        admitted?;
        refuse_if(order.canceled, Code::ReservationCanceled)?;
        refuse_if(order.until <= self.now, Code::HoldExpired)?;
        refuse_if(self.date_canceled, Code::SaleClosed)?;
        let count = order.seats.len();
        self.add(person, -PRICE * count as i64)?;
        self.orders[index].tickets = vec![(false, false); count];
        self.leave(person)
    }

    fn ticket(&mut self, person: usize, ticket: usize) -> Result<&mut (bool, bool), Code> {
        let order = self.orders.iter_mut().rfind(|order| order.person == person && !order.tickets.is_empty());
        order.and_then(|order| order.tickets.get_mut(ticket)).ok_or(Code::ResourceNotFound)
    }

    fn refund(&mut self, person: usize, ticket: usize) -> Result<(), Code> {
        let date_canceled = self.date_canceled;
        let (refunded, used) = self.ticket(person, ticket)?;
        refuse_if(*used && !*refunded && !date_canceled, Code::RefundClosed)?;
        let amount = if std::mem::replace(refunded, true) { 0 } else { PRICE };
        self.add(person, amount)
    }

    fn check_in(&mut self, person: usize, ticket: usize) -> Result<(), Code> {
        let date_canceled = self.date_canceled;
        let (refunded, used) = self.ticket(person, ticket)?;
        refuse_if(*refunded || date_canceled, Code::TicketRefunded)?;
        refuse_if(std::mem::replace(used, true), Code::AlreadyCheckedIn)
    }

    fn charge(&mut self, person: usize, amount: i64, key: u8) -> Result<(), Code> {
        let admitted = self.admitted(person);
        if let Some(&first) = self.keys.get(&(person, key)) {
            return refuse_if(first != amount, Code::IdempotencyConflict);
        }
        admitted?;
        self.keys.insert((person, key), amount);
        self.add(person, amount)
    }

    fn add(&mut self, person: usize, amount: i64) -> Result<(), Code> {
        refuse_if(self.balances[person] + amount < 0, Code::InsufficientBalance)
            .map(|()| self.balances[person] += amount)
    }

    fn lecture(&mut self, command: Command) -> Result<(), Code> {
        let take_out = |list: &mut Vec<usize>, person| {
            list.iter().position(|&other| other == person).map(|index| list.remove(index)).ok_or(Code::ResourceNotFound)
        };
        match command {
            Command::Apply(person) | Command::Wait(person) => {
                refuse_if(self.enrolled.contains(&person), Code::AlreadyApplied)?;
                refuse_if(
                    matches!(command, Command::Apply(_)) && self.enrolled.len() == self.capacity,
                    Code::StateIsFull,
                )?;
                self.waitlist.extend((!self.waitlist.contains(&person)).then_some(person));
            }
            Command::Drop(person) => drop(take_out(&mut self.enrolled, person)?),
            Command::StopWaiting(person) => drop(take_out(&mut self.waitlist, person)?),
            Command::Resize(room) => {
                refuse_if(room < self.enrolled.len(), Code::InvalidRequest).map(|()| self.capacity = room)?
            }
            other => unreachable!("{other:?} is not a lecture's command"),
        }
        while self.enrolled.len() < self.capacity && !self.waitlist.is_empty() {
            self.enrolled.push(self.waitlist.remove(0));
        }
        Ok(())
    }
}

//! One date's seats in memory.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use foldhash::HashMap;

use super::{Block, Seat, SeatState};
use crate::{AccountId, Instant, ReservationId, SeatNumber, Won, concert::Date};

wire! {
    #[derive(Copy)]
    pub struct SeatRow {
        pub number: SeatNumber,
        /// From 1 in its section.
        pub row: u32,
        pub price: Won,
        pub available: bool,
        /// Held or paid for by the caller.
        pub mine: bool,
    }
}

pub struct Hall {
    pub date: Date,
    seats: BTreeMap<SeatNumber, Seat>,
    by_account: HashMap<AccountId, Vec<SeatNumber>>,
    by_deadline: BTreeSet<(Instant, SeatNumber)>,
    /// For each section, the number after its last seat, and how many of its seats have no row.
    sections: Vec<(u32, u32)>,
    sold: u32,
    blocked: u32,
}

impl Hall {
    pub(crate) fn new(date: Date) -> Self {
        let (seats, by_account, by_deadline, sections) = Default::default();
        let mut hall = Self { date: date.clone(), seats, by_account, by_deadline, sections, sold: 0, blocked: 0 };
        hall.set_date(date);
        hall
    }

    pub fn get(&self, number: SeatNumber) -> Option<&Seat> {
        self.seats.get(&number)
    }

    pub fn within(&self, numbers: Range<u32>) -> impl Iterator<Item = &Seat> {
        self.seats.range(SeatNumber(numbers.start)..SeatNumber(numbers.end)).map(|(_, seat)| seat)
    }

    pub fn of(&self, account: AccountId) -> &[SeatNumber] {
        self.by_account.get(&account).map_or(&[], Vec::as_slice)
    }

    pub fn sold(&self) -> u32 {
        self.sold
    }

    pub fn unsold(&self) -> u32 {
        self.sections.last().map_or(0, |&(end, _)| end - 1).saturating_sub(self.sold + self.blocked)
    }

    pub fn held(&self, now: Instant) -> u32 {
        (self.by_deadline.len() - self.lapsed(now).count()) as u32
    }

    /// The holds that are past their deadline and still have rows, once for each seat.
    pub fn lapsed_holds(&self, now: Instant) -> impl Iterator<Item = ReservationId> {
        self.lapsed(now).filter_map(|number| self.get(number)?.reservation)
    }

    pub fn available_by_section(&self, now: Instant) -> Vec<u32> {
        let mut counts: Vec<u32> = self.sections.iter().map(|&(_, free)| free).collect();
        for number in self.lapsed(now) {
            if let Some(count) = counts.get_mut(self.section_of(number)) {
                *count += 1;
            }
        }
        counts
    }

    pub fn rows(&self, block: Block, account: AccountId, now: Instant) -> Vec<SeatRow> {
        let (price, width) = (block.section.price, block.section.seats_per_row);
        let row = |number: u32| (number - block.first) / width + 1;
        let free =
            |number: u32| SeatRow { number: SeatNumber(number), row: row(number), price, available: true, mine: false };
        let mut rows: Vec<SeatRow> = block.numbers().map(free).collect();
        for seat in self.within(block.numbers()).filter(|seat| seat.is_taken(now)) {
            let row = &mut rows[(seat.number.0 - block.first) as usize];
            (row.available, row.mine) = (false, seat.account == Some(account));
        }
        rows
    }

    pub(crate) fn set_date(&mut self, date: Date) {
        let free =
            |block: Block| (block.numbers().end, block.seat_count() - self.within(block.numbers()).count() as u32);
        self.sections = date.layout().blocks().map(free).collect();
        self.date = date;
    }

    pub(crate) fn put(&mut self, seat: Seat) {
        self.delete(seat.number);
        self.tally(&seat, 1);
        if let Some(account) = seat.account {
            self.by_account.entry(account).or_default().push(seat.number);
        }
        self.by_deadline.extend(seat.held_until.map(|deadline| (deadline, seat.number)));
        self.seats.insert(seat.number, seat);
    }

    pub(crate) fn delete(&mut self, number: SeatNumber) {
        let Some(seat) = self.seats.remove(&number) else { return };
        self.tally(&seat, -1);
        if let Some(account) = seat.account
            && let Some(numbers) = self.by_account.get_mut(&account)
        {
            numbers.retain(|&other| other != number);
            if numbers.is_empty() {
                self.by_account.remove(&account);
            }
        }
        if let Some(deadline) = seat.held_until {
            self.by_deadline.remove(&(deadline, number));
        }
    }

    fn tally(&mut self, seat: &Seat, change: i32) {
        let section = self.section_of(seat.number);
        if let Some((_, free)) = self.sections.get_mut(section) {
            *free = free.saturating_add_signed(-change);
        }
        match seat.state {
            SeatState::Sold => self.sold = self.sold.saturating_add_signed(change),
            SeatState::Blocked => self.blocked = self.blocked.saturating_add_signed(change),
            SeatState::Held => {}
        }
    }

    fn section_of(&self, number: SeatNumber) -> usize {
        self.sections.partition_point(|&(end, _)| end <= number.0)
    }

    fn lapsed(&self, now: Instant) -> impl Iterator<Item = SeatNumber> {
        self.by_deadline.range(..=(now, SeatNumber(u32::MAX))).map(|&(_, number)| number)
    }
}

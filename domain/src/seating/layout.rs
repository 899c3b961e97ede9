//! From a seat's number to its section, row and price.

use std::ops::Range;

use crate::{SeatNumber, Text, Won, concert::Section};

#[derive(Clone, Copy)]
pub struct Layout<'a>(pub &'a [Section]);

/// A section and the seat numbers that fall to it.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// From 1.
    pub number: u32,
    pub first: u32,
    pub section: &'a Section,
}

wire! {
    /// A seat as people look for it: `row` counts from the stage and `seat` along the row, both from 1.
    pub struct Place {
        pub number: SeatNumber,
        pub section: Text,
        pub row: u32,
        pub seat: u32,
        pub price: Won,
    }
}

impl<'a> Layout<'a> {
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        (1..).zip(self.0).scan(1, |next, (number, section)| {
            let block = Block { number, first: *next, section };
            *next += block.seat_count();
            Some(block)
        })
    }

    pub fn block(self, section: i64) -> Option<Block<'a>> {
        self.blocks().find(|block| i64::from(block.number) == section)
    }

    pub fn seat_count(self) -> u32 {
        self.blocks().map(Block::seat_count).sum()
    }

    pub fn place(self, number: SeatNumber) -> Option<Place> {
        let Block { first, section, .. } = self.blocks().find(|block| block.numbers().contains(&number.0))?;
        let (row, seat) =
            ((number.0 - first) / section.seats_per_row + 1, (number.0 - first) % section.seats_per_row + 1);
        Some(Place { number, section: section.name.clone(), row, seat, price: section.price })
    }

    /// Whether every seat of `older` is still in its place.
    pub fn extends(self, older: Layout) -> bool {
        let same = |(new, old): (&Section, &Section)| (new.rows, new.seats_per_row) == (old.rows, old.seats_per_row);
        self.0.len() >= older.0.len() && self.0.iter().zip(older.0).all(same)
    }
}

impl Block<'_> {
    pub fn seat_count(self) -> u32 {
        self.section.rows * self.section.seats_per_row
    }

    pub fn numbers(self) -> Range<u32> {
        self.first..self.first + self.seat_count()
    }

    /// `count` adjacent seats in the first row that has them, nearest its centre. `taken` has a flag for each seat.
    pub(super) fn best_run(self, taken: &[bool], count: usize) -> Option<Range<u32>> {
        let width = self.section.seats_per_row as usize;
        taken.chunks(width).enumerate().find_map(|(row, seats)| {
            let mut free_in_a_row = 0;
            let starts = seats.iter().enumerate().filter_map(|(index, &taken)| {
                free_in_a_row = if taken { 0 } else { free_in_a_row + 1 };
                (free_in_a_row >= count).then(|| index + 1 - count)
            });
            let start = starts.min_by_key(|start| (2 * start + count).abs_diff(width))?;
            let first = self.first + (row * width + start) as u32;
            Some(first..first + count as u32)
        })
    }
}

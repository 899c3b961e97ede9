//! One section's seats in the compact form that the grid draws, and how keys move through it.

use serde::{Deserialize, Serialize};
use usher_domain::Lang;

use crate::text;

pub const FREE: u8 = b'f';
pub const TAKEN: u8 = b't';
pub const MINE: u8 = b'm';

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SeatMap {
    /// The number of the section's first seat.
    pub first: u32,
    pub per_row: u32,
    pub price: i64,
    /// A letter for each seat, row by row: [`FREE`], [`TAKEN`] or [`MINE`].
    pub states: String,
}

impl SeatMap {
    pub fn count(&self) -> u32 {
        self.states.len() as u32
    }

    pub fn state(&self, number: u32) -> u8 {
        self.states.as_bytes().get(number.wrapping_sub(self.first) as usize).copied().unwrap_or(TAKEN)
    }

    pub fn name(&self, number: u32, lang: Lang) -> String {
        let index = number - self.first;
        text::seat(index / self.per_row + 1, index % self.per_row + 1, lang)
    }

    /// The seat that a key leads to from `number`. At an edge it stays.
    pub fn step(&self, number: u32, key: &str) -> Option<u32> {
        let index = number - self.first;
        let row_start = index - index % self.per_row;
        let target = match key {
            "ArrowLeft" => index.checked_sub(1),
            "ArrowRight" => Some(index + 1),
            "ArrowUp" => index.checked_sub(self.per_row),
            "ArrowDown" => Some(index + self.per_row),
            "Home" => Some(row_start),
            "End" => Some(row_start + self.per_row - 1),
            _ => return None,
        };
        Some(self.first + target.filter(|&target| target < self.count()).unwrap_or(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn second_section() -> SeatMap {
        SeatMap { first: 81, per_row: 3, price: 1000, states: "ftmfff".to_owned() }
    }

    #[test]
    fn a_seat_is_named_by_its_row_and_its_place_in_the_row() {
        assert_eq!(second_section().name(85, Lang::English), "Row 2, seat 2");
    }

    #[test]
    fn a_seat_of_another_section_cannot_be_chosen() {
        assert_eq!([80, 81, 83, 87].map(|number| second_section().state(number)), [TAKEN, FREE, MINE, TAKEN]);
    }

    #[test]
    fn keys_stay_inside_the_section() {
        let moves =
            [(81, "ArrowLeft"), (82, "ArrowUp"), (82, "ArrowDown"), (86, "ArrowRight"), (85, "Home"), (81, "End")];
        assert_eq!(moves.map(|(from, key)| second_section().step(from, key).unwrap()), [81, 82, 85, 86, 84, 83]);
        assert_eq!(second_section().step(81, "Tab"), None);
    }
}

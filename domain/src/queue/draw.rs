//! The order of those who came before the opening.

use std::io::Write;

use sha2::{Digest, Sha256};

/// Derived from the seed on each node, so that no row is rewritten.
pub struct Draw {
    /// Arrival numbers in the order drawn.
    numbers: Vec<u32>,
    /// Each arrival's turn.
    turns: Vec<u32>,
}

impl Draw {
    /// Orders arrivals 1 to `entrants` by the SHA-256 of `seed:number`.
    pub fn new(seed: &str, entrants: u32) -> Self {
        let lot = |number: u32| -> [u8; 32] {
            let mut digits = [0; 10];
            let mut rest = &mut digits[..];
            let _ = write!(rest, "{number}");
            let length = 10 - rest.len();
            Sha256::new().chain_update(seed).chain_update(":").chain_update(&digits[..length]).finalize().into()
        };
        // Eight bytes decide nearly every comparison, in a third of the memory.
        let prefix = |number: u32| lot(number).first_chunk().copied().map_or(0, u64::from_be_bytes);
        let mut lots: Vec<(u64, u32)> = (1..=entrants).map(|number| (prefix(number), number)).collect();
        lots.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| lot(a.1).cmp(&lot(b.1))));

        let numbers: Vec<u32> = lots.into_iter().map(|(_, number)| number).collect();
        let mut turns = vec![0; numbers.len()];
        for (turn, &number) in (1..).zip(&numbers) {
            turns[number as usize - 1] = turn;
        }
        Self { numbers, turns }
    }

    pub(super) fn entrants(&self) -> u32 {
        self.numbers.len() as u32
    }

    /// Those who came after the opening keep their number as their turn.
    pub fn turn_of(&self, number: u32) -> u32 {
        self.turns.get((number as usize).wrapping_sub(1)).copied().unwrap_or(number)
    }

    pub(super) fn number_at(&self, turn: u32) -> u32 {
        self.numbers.get((turn as usize).wrapping_sub(1)).copied().unwrap_or(turn)
    }
}

//! One concert's tokens in memory, indexed for every question that the queue asks.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use roaring::RoaringBitmap;

use super::{Draw, Stage, Token};
use crate::{AccountId, Uptime};

const PAGE_TOKENS: u32 = 256;

/// A token's *turn* is its place in the order of calling: its arrival number, unless a draw says otherwise.
#[derive(Default)]
pub struct Line {
    /// By arrival number, in pages that are freed as the line passes them.
    pages: HashMap<u32, Page>,
    by_account: HashMap<AccountId, u32>,
    /// By the second in which they expire.
    by_expiry: BTreeMap<i64, RoaringBitmap>,
    /// The turns not yet called. A position is a rank in this set.
    uncalled: RoaringBitmap,
    /// The turns that are back from aside.
    back: BTreeSet<u32>,
    /// Active tokens, longest idle first.
    by_activity: BTreeSet<(Uptime, u32)>,
    draw: Option<Draw>,
}

struct Page {
    slots: Box<[Option<Token>]>,
    used: u32,
}

impl Line {
    pub fn get(&self, number: u32) -> Option<&Token> {
        self.pages.get(&(number / PAGE_TOKENS))?.slots[(number % PAGE_TOKENS) as usize].as_ref()
    }

    pub fn of(&self, account: AccountId) -> Option<&Token> {
        self.get(*self.by_account.get(&account)?)
    }

    /// In no order. It walks the whole line.
    pub(crate) fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.pages.values().flat_map(|page| page.slots.iter().flatten())
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn waiting(&self) -> u32 {
        (self.uncalled.len() + self.back.len() as u64) as u32
    }

    pub fn active(&self) -> u32 {
        self.by_activity.len() as u32
    }

    pub fn has_draw(&self) -> bool {
        self.draw.is_some()
    }

    /// Puts the line in the order drawn.
    pub fn set_draw(&mut self, draw: Draw) {
        if self.draw.is_some() {
            return;
        }
        let entrants = draw.entrants();
        let mut turns: RoaringBitmap =
            (1..=entrants).filter(|&turn| self.uncalled.contains(draw.number_at(turn))).collect();
        self.uncalled.remove_range(..=entrants);
        turns |= &self.uncalled;
        self.uncalled = turns;
        self.back = self.back.iter().map(|&number| draw.turn_of(number)).collect();
        self.draw = Some(draw);
    }

    pub(super) fn turn_of(&self, number: u32) -> u32 {
        self.draw.as_ref().map_or(number, |draw| draw.turn_of(number))
    }

    /// 1 plus those ahead who have not been called.
    pub(super) fn position(&self, number: u32) -> u32 {
        self.uncalled.rank(self.turn_of(number) - 1) as u32 + 1
    }

    /// Arrival numbers in the order of calling.
    pub(super) fn in_order(&self) -> impl Iterator<Item = u32> {
        let number = |turn: u32| self.draw.as_ref().map_or(turn, |draw| draw.number_at(turn));
        self.back.iter().copied().chain(&self.uncalled).map(number)
    }

    pub(super) fn expired(&self, uptime: Uptime) -> impl Iterator<Item = u32> {
        let due = self.by_expiry.range(..=second(uptime)).flat_map(|(_, numbers)| numbers);
        due.filter(move |&number| self.get(number).is_some_and(|token| !token.is_live(uptime)))
    }

    /// Active tokens last seen at or before `limit`, longest idle first.
    pub(super) fn unseen_since(&self, limit: Uptime) -> impl Iterator<Item = u32> {
        self.by_activity.range(..=(limit, u32::MAX)).map(|&(_, number)| number)
    }

    pub(crate) fn put(&mut self, token: Token) {
        let (number, turn) = (token.number, self.turn_of(token.number));
        self.delete(number);
        match token.stage {
            Stage::Waiting => self.uncalled.insert(turn),
            Stage::Back => self.back.insert(turn),
            Stage::Active => self.by_activity.insert((token.seen_at, number)),
            Stage::Aside => false,
        };
        self.by_account.insert(token.account, number);
        self.by_expiry.entry(second(token.expires_at)).or_default().insert(number);
        let blank = || Page { slots: vec![None; PAGE_TOKENS as usize].into(), used: 0 };
        let page = self.pages.entry(number / PAGE_TOKENS).or_insert_with(blank);
        page.slots[(number % PAGE_TOKENS) as usize] = Some(token);
        page.used += 1;
    }

    pub(crate) fn delete(&mut self, number: u32) {
        let Some(page) = self.pages.get_mut(&(number / PAGE_TOKENS)) else { return };
        let Some(token) = page.slots[(number % PAGE_TOKENS) as usize].take() else { return };
        page.used -= 1;
        if page.used == 0 {
            self.pages.remove(&(number / PAGE_TOKENS));
        }
        let turn = self.turn_of(number);
        match token.stage {
            Stage::Waiting => self.uncalled.remove(turn),
            Stage::Back => self.back.remove(&turn),
            Stage::Active => self.by_activity.remove(&(token.seen_at, number)),
            Stage::Aside => false,
        };
        if self.by_account.get(&token.account) == Some(&number) {
            self.by_account.remove(&token.account);
        }
        if self.pages.is_empty() {
            self.by_account.shrink_to(PAGE_TOKENS as usize);
        }
        let expiry = second(token.expires_at);
        if self.by_expiry.get_mut(&expiry).is_some_and(|numbers| numbers.remove(number) && numbers.is_empty()) {
            self.by_expiry.remove(&expiry);
        }
    }
}

fn second(uptime: Uptime) -> i64 {
    uptime.0.div_euclid(1000)
}

//! Lectures and waitlists in memory, with today's listing and ranking kept in order.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Lecture, Waiter};
use crate::{LectureId, Text, Today};

const RANKING_ROWS: usize = 100;

#[derive(Default)]
pub struct Shelf {
    lectures: BTreeMap<LectureId, Lecture>,
    /// The day that `listed` and `ranked` are for.
    today: Today,
    listed: BTreeSet<LectureId>,
    ranked: BTreeSet<(u32, LectureId)>,
    waitlists: HashMap<LectureId, BTreeMap<i64, Text>>,
    waiters: HashMap<Text, BTreeMap<LectureId, i64>>,
}

impl Shelf {
    pub fn get(&self, id: LectureId) -> Option<&Lecture> {
        self.lectures.get(&id)
    }

    pub fn today(&self) -> Today {
        self.today
    }

    /// Redoes the listing and the ranking for another day.
    pub fn turn_to(&mut self, today: Today) {
        let listed = || self.lectures.values().filter(|lecture| lecture.is_listed(&today));
        self.listed = listed().map(|lecture| lecture.id).collect();
        self.ranked =
            listed().map(|lecture| (lecture.score(&today), lecture.id)).filter(|&(score, _)| score > 0).collect();
        self.today = today;
    }

    /// Those that are not called off, newest first.
    pub fn all(&self, before: LectureId) -> impl Iterator<Item = &Lecture> {
        self.lectures.range(..before).rev().map(|(_, lecture)| lecture).filter(|lecture| !lecture.called_off)
    }

    pub fn listed(&self, before: LectureId) -> impl Iterator<Item = &Lecture> {
        self.listed.range(..before).rev().filter_map(|id| self.get(*id))
    }

    pub fn ranking(&self) -> impl Iterator<Item = (&Lecture, u32)> {
        self.ranked.iter().rev().take(RANKING_ROWS).filter_map(|&(score, id)| Some((self.get(id)?, score)))
    }

    /// Ids and employee numbers, head first.
    pub fn waitlist(&self, lecture: LectureId) -> impl DoubleEndedIterator<Item = (i64, &Text)> {
        self.waitlists.get(&lecture).into_iter().flatten().map(|(&id, trainee)| (id, trainee))
    }

    pub fn waiting(&self, lecture: LectureId) -> usize {
        self.waitlists.get(&lecture).map_or(0, BTreeMap::len)
    }

    pub fn position(&self, lecture: LectureId, trainee: &str) -> Option<usize> {
        let id = self.waiters.get(trainee)?.get(&lecture)?;
        Some(self.waitlists.get(&lecture)?.range(..=id).count())
    }

    /// The lectures that an employee waits for, each with their position.
    pub fn awaited_by(&self, trainee: &str) -> impl Iterator<Item = (&Lecture, usize)> {
        let lectures = self.waiters.get(trainee).into_iter().flat_map(BTreeMap::keys);
        lectures.filter_map(move |&id| Some((self.get(id)?, self.position(id, trainee)?)))
    }

    pub(crate) fn waiter(&self, lecture: LectureId, trainee: &Text) -> Option<Waiter> {
        Some(Waiter { lecture, trainee: trainee.clone(), id: *self.waiters.get(trainee)?.get(&lecture)? })
    }

    pub(crate) fn put(&mut self, lecture: Lecture) {
        let (id, score, listed) = (lecture.id, lecture.score(&self.today), lecture.is_listed(&self.today));
        if let Some(before) = self.lectures.insert(id, lecture) {
            self.ranked.remove(&(before.score(&self.today), id));
            self.listed.remove(&id);
        }
        self.listed.extend(listed.then_some(id));
        self.ranked.extend((listed && score > 0).then_some((score, id)));
    }

    pub(crate) fn put_waiter(&mut self, Waiter { lecture, trainee, id }: Waiter) {
        self.delete_waiter(lecture, &trainee);
        self.waiters.entry(trainee.clone()).or_default().insert(lecture, id);
        self.waitlists.entry(lecture).or_default().insert(id, trainee);
    }

    pub(crate) fn delete_waiter(&mut self, lecture: LectureId, trainee: &str) {
        if let Some(id) = self.waiters.get_mut(trainee).and_then(|lectures| lectures.remove(&lecture)) {
            self.waitlists.get_mut(&lecture).and_then(|waitlist| waitlist.remove(&id));
        }
    }
}

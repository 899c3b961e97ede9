//! Lectures: places for staff, the waitlist and the ranking.

mod applying;
mod editing;
mod shelf;

use std::sync::Arc;

pub(crate) use applying::leave_all_waitlists;
pub use applying::{apply, cancel, join_waitlist, leave_waitlist, remove};
pub use editing::{LectureForm, call_off, create, edit};
pub use shelf::Shelf;

use crate::{Instant, LectureId, Text, Today};

row! {
    /// What lists and sign-ups need. The long texts are in [`LectureText`].
    Lecture in "lectures" (id: LectureId) {
        name: Text,
        starts_at: Instant,
        capacity: u32,
        taken: u32,
        /// Standing applications by the midnight that began their day, for the last three days.
        recent: Arc<[(Instant, u32)]>,
        called_off: bool,
    }

    LectureText in "lecture_texts" (lecture: LectureId) {
        location: Text,
        trainer: Text,
        content: Text,
    }

    Application in "applications" (lecture: LectureId, trainee: Text) {
        id: i64,
        applied_at: Instant,
    }

    /// The lowest `id` is the head of a waitlist.
    Waiter in "waiters" (lecture: LectureId, trainee: Text) {
        id: i64,
    }
}

impl Lecture {
    pub fn places_left(&self) -> u32 {
        self.capacity - self.taken
    }

    pub fn has_begun(&self, now: Instant) -> bool {
        self.starts_at <= now
    }

    pub fn is_listed(&self, today: &Today) -> bool {
        !self.called_off && (today.listed_from..today.listed_until).contains(&self.starts_at)
    }

    /// Until its listing window, only organisers and its applicants know of it.
    pub fn is_announced(&self, today: &Today) -> bool {
        self.starts_at < today.listed_until
    }

    pub fn score(&self, today: &Today) -> u32 {
        self.recent.iter().filter(|&&(day, _)| today.ranked_from <= day).map(|&(_, count)| count).sum()
    }

    fn count_in(&mut self, today: &Today) {
        self.taken += 1;
        let count = self.recent.iter().find(|&&(day, _)| day == today.start).map_or(0, |&(_, count)| count);
        let earlier = self.recent.iter().filter(|&&(day, _)| today.ranked_from <= day && day != today.start);
        self.recent = earlier.copied().chain([(today.start, count + 1)]).collect();
    }

    fn count_out(&mut self, applied_at: Instant) {
        self.taken -= 1;
        let mut recent = self.recent.to_vec();
        // After a step back of the clock, the days may be out of order.
        if let Some((_, count)) = recent.iter_mut().filter(|(day, _)| *day <= applied_at).max_by_key(|(day, _)| *day) {
            *count = count.saturating_sub(1);
        }
        self.recent = recent.into();
    }
}

/// A lecture in full, and how it stands for the caller.
#[derive(Clone, Debug)]
pub struct LectureDetail {
    pub lecture: Lecture,
    pub text: LectureText,
    pub waiting: usize,
    pub applied: bool,
    /// On the waitlist, from 1.
    pub position: Option<usize>,
}

/// An application with its lecture.
#[derive(Clone, Debug)]
pub struct Enrolment {
    pub application: Application,
    pub lecture: Lecture,
}

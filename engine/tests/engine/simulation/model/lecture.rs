//! Lectures: places, the waitlist, the listing and the ranking.

use super::{Code, DAY, INVALID, Model, NOT_FOUND, Reply, account::Who, push, refuse_if};

/// `number` is an employee's.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    CreateLecture { starts: i64, room: usize },
    EditLecture { lecture: usize, starts: i64, room: usize },
    CallOffLecture { lecture: usize },
    ApplyFor { lecture: usize, number: usize },
    CancelApplication { lecture: usize, number: usize },
    RemoveApplicant { lecture: usize, number: usize },
    JoinWaitlist { lecture: usize, number: usize },
    LeaveWaitlist { lecture: usize, number: usize },
}

#[derive(Clone, Default)]
pub struct Lecture {
    pub starts: i64,
    pub room: usize,
    pub called_off: bool,
    /// Each with the time at which they got their place.
    pub enrolled: Vec<(usize, i64)>,
    pub waitlist: Vec<usize>,
}

/// The start is at noon, in a zone that never changes its clocks.
fn day_of(time: i64) -> i64 {
    (time + DAY / 2).div_euclid(DAY)
}

impl Lecture {
    fn place_of(&self, number: usize) -> Option<usize> {
        self.enrolled.iter().position(|&(other, _)| other == number)
    }

    fn is_full(&self) -> bool {
        self.enrolled.len() == self.room
    }

    /// Its score in the ranking, while it is listed.
    pub fn listing(&self, now: i64) -> Option<usize> {
        let is_listed = !self.called_off && (-1..=7).contains(&(day_of(self.starts) - day_of(now)));
        is_listed.then(|| self.enrolled.iter().filter(|&&(_, at)| day_of(now) - day_of(at) < 3).count())
    }
}

impl Model {
    pub(super) fn on_lecture(&mut self, who: Who, command: Command) -> Reply {
        let now = self.now;
        match command {
            Command::CreateLecture { starts, room } => {
                who.runs_lectures().and(refuse_if(starts <= now, "INVALID_RELEASE_AT"))?;
                return Ok(vec![push(&mut self.lectures, Lecture { starts, room, ..Lecture::default() }) as i64]);
            }
            Command::EditLecture { lecture, starts, room } => self.edit_lecture(who, lecture, starts, room)?,
            Command::CallOffLecture { lecture } => {
                who.runs_lectures()?;
                refuse_if(std::mem::replace(&mut self.lectures[lecture].called_off, true), NOT_FOUND)?;
                self.write_letter();
            }
            Command::ApplyFor { lecture, number } => {
                let lecture = self.open_to(who, lecture, number)?;
                refuse_if(lecture.is_full(), "STATE_IS_FULL")?;
                lecture.enrolled.push((number, now));
            }
            Command::JoinWaitlist { lecture, number } => {
                let lecture = self.open_to(who, lecture, number)?;
                if !lecture.is_full() {
                    lecture.enrolled.push((number, now));
                    return Ok(vec![0]);
                }
                let known = lecture.waitlist.iter().position(|&other| other == number);
                return Ok(vec![known.unwrap_or_else(|| push(&mut lecture.waitlist, number)) as i64 + 1]);
            }
            Command::CancelApplication { lecture, number } => {
                who.acts_for(number)?;
                let place = self.lectures[lecture].place_of(number).ok_or(NOT_FOUND)?;
                refuse_if(self.lectures[lecture].starts <= now, "LECTURE_CLOSED")?;
                self.lectures[lecture].enrolled.remove(place);
                self.promote(lecture);
            }
            Command::RemoveApplicant { lecture, number } => {
                who.runs_lectures()?;
                let place = self.lectures[lecture].place_of(number).ok_or(NOT_FOUND)?;
                self.lectures[lecture].enrolled.remove(place);
                self.promote(lecture);
            }
            Command::LeaveWaitlist { lecture, number } => {
                who.acts_for(number)?;
                let waitlist = &mut self.lectures[lecture].waitlist;
                waitlist.remove(waitlist.iter().position(|&other| other == number).ok_or(NOT_FOUND)?);
            }
        }
        Ok(vec![])
    }

    fn edit_lecture(&mut self, who: Who, id: usize, starts: i64, room: usize) -> Result<(), Code> {
        who.runs_lectures()?;
        let lecture = &mut self.lectures[id];
        let moves = starts != lecture.starts;
        refuse_if(lecture.called_off, NOT_FOUND)?;
        refuse_if(room < lecture.enrolled.len(), INVALID)?;
        refuse_if(moves && starts <= self.now, "INVALID_RELEASE_AT")?;
        (lecture.starts, lecture.room) = (starts, room);
        if moves {
            self.write_letter();
        }
        self.promote(id);
        Ok(())
    }

    fn open_to(&mut self, who: Who, id: usize, number: usize) -> Result<&mut Lecture, Code> {
        who.acts_for(number)?;
        let lecture = &mut self.lectures[id];
        let is_known = day_of(lecture.starts) - day_of(self.now) <= 7 || who.runs_lectures().is_ok();
        refuse_if(lecture.place_of(number).is_some(), "ALREADY_APPLIED")?;
        refuse_if(lecture.called_off || !is_known, NOT_FOUND)?;
        refuse_if(lecture.starts <= self.now, "LECTURE_CLOSED").map(|()| lecture)
    }

    fn promote(&mut self, id: usize) {
        while let lecture = &mut self.lectures[id]
            && !(lecture.called_off || lecture.starts <= self.now || lecture.is_full() || lecture.waitlist.is_empty())
        {
            lecture.enrolled.push((lecture.waitlist.remove(0), self.now));
            self.write_letter();
        }
    }

    pub(super) fn leave_waitlists(&mut self, number: usize) {
        self.lectures.iter_mut().for_each(|lecture| lecture.waitlist.retain(|&other| other != number));
    }
}

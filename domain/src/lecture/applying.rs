//! Taking a place, waiting for one, and giving one up.

use super::{Application, Lecture, Waiter};
use crate::{
    Caller, Code, Decision, LectureId, Text, World, input,
    journal::{self, Action, Target},
    mail::{self, Recipient, Topic},
    state::Sequence,
};

pub fn apply(world: &mut World, caller: &Caller, id: LectureId, trainee: &str) -> Decision<()> {
    let (mut lecture, trainee) = open_to(world, caller, id, trainee)?;
    if lecture.places_left() == 0 {
        return Err(Code::StateIsFull.into());
    }
    seat(world, &mut lecture, trainee);
    world.put(lecture);
    Ok(())
}

/// Takes a place if there is one, and else waits for one. Gives the position, or 0 for a place.
pub fn join_waitlist(world: &mut World, caller: &Caller, id: LectureId, trainee: &str) -> Decision<usize> {
    let (lecture, trainee) = open_to(world, caller, id, trainee)?;
    if lecture.places_left() > 0 {
        return apply(world, caller, id, &trainee).map(|()| 0);
    }
    let waiter = match world.get::<Waiter>(&(id, trainee.clone()))? {
        Some(waiter) => waiter,
        None => Waiter { lecture: id, trainee, id: world.next(Sequence::Waiter) },
    };
    world.put(waiter.clone());

    let (shelf, counts) = (&world.views.shelf, |other: &Waiter| other.id <= waiter.id);
    let committed = shelf.waiting(id) - shelf.waitlist(id).rev().take_while(|&(other, _)| other > waiter.id).count();
    let edits = world.tables.waiters.edits().iter().filter(|((lecture, _), _)| *lecture == id);
    Ok(edits.fold(committed, |position, ((_, trainee), after)| {
        position + usize::from(after.as_ref().is_some_and(counts))
            - usize::from(shelf.waiter(id, trainee).as_ref().is_some_and(counts))
    }))
}

/// For someone who has left the company, and must not be given a place.
pub(crate) fn leave_all_waitlists(world: &mut World, trainee: &Text) {
    let committed = world.views.shelf.awaited_by(trainee).map(|(lecture, _)| lecture.id);
    let edited = world.tables.waiters.edits().keys().filter(|(_, other)| other == trainee).map(|(lecture, _)| *lecture);
    for lecture in committed.chain(edited).collect::<Vec<_>>() {
        world.delete::<Waiter>((lecture, trainee.clone()));
    }
}

pub fn leave_waitlist(world: &mut World, caller: &Caller, id: LectureId, trainee: &str) -> Decision<()> {
    let key = (id, employee(caller, trainee)?);
    world.require::<Waiter>(&key)?;
    world.delete::<Waiter>(key);
    Ok(())
}

pub fn cancel(world: &mut World, caller: &Caller, id: LectureId, trainee: &str) -> Decision<()> {
    let lecture = unseat(world, id, employee(caller, trainee)?)?;
    if lecture.has_begun(world.now) { Err(Code::LectureClosed.into()) } else { Ok(()) }
}

/// An organiser takes someone off the list, also after the start.
pub fn remove(world: &mut World, caller: &Caller, id: LectureId, trainee: &str) -> Decision<()> {
    caller.lecture_organiser()?;
    let lecture = unseat(world, id, employee(caller, trainee)?)?;
    journal::record(
        world,
        caller,
        Action::RemoveApplicant,
        Target::Applicant { lecture: lecture.name, trainee: trainee.into() },
    );
    Ok(())
}

/// Gives free places to the head of the waitlist, never after the start.
pub(super) fn promote(world: &mut World, lecture: &mut Lecture) {
    let (id, places) = (lecture.id, lecture.places_left() as usize);
    if lecture.called_off || lecture.has_begun(world.now) {
        return;
    }
    let edits = world.tables.waiters.edits();
    let committed = world.views.shelf.waitlist(id).filter(|&(_, trainee)| !edits.contains_key(&(id, trainee.clone())));
    let edited = edits.values().flatten().filter(|waiter| waiter.lecture == id);
    let mut heads: Vec<(i64, Text)> = (committed.take(places).chain(edited.map(|waiter| (waiter.id, &waiter.trainee))))
        .map(|(number, trainee)| (number, trainee.clone()))
        .collect();
    heads.sort_unstable();
    for (_, trainee) in heads.into_iter().take(places) {
        world.delete::<Waiter>((id, trainee.clone()));
        mail::post(world, Recipient::Employee { trainee: trainee.clone() }, Topic::Promotion { lecture: id });
        seat(world, lecture, trainee);
    }
}

fn employee(caller: &Caller, trainee: &str) -> Decision<Text> {
    caller.acts_for(trainee)?;
    Ok(input::trainee(trainee).map_err(|fault| fault.at("traineeId"))?)
}

/// The checks that applying and waiting share, in the order that clients rely on.
fn open_to(world: &mut World, caller: &Caller, id: LectureId, trainee: &str) -> Decision<(Lecture, Text)> {
    let trainee = employee(caller, trainee)?;
    if world.get::<Application>(&(id, trainee.clone()))?.is_some() {
        return Err(Code::AlreadyApplied.into());
    }
    let lecture = world.require::<Lecture>(&id)?;
    if lecture.called_off || !(lecture.is_announced(&world.today) || caller.lecture_organiser().is_ok()) {
        return Err(Code::ResourceNotFound.into());
    }
    if lecture.has_begun(world.now) {
        return Err(Code::LectureClosed.into());
    }
    Ok((lecture, trainee))
}

fn seat(world: &mut World, lecture: &mut Lecture, trainee: Text) {
    let id = world.next(Sequence::Application);
    lecture.count_in(&world.today);
    world.put(Application { lecture: lecture.id, trainee, id, applied_at: world.now });
}

fn unseat(world: &mut World, id: LectureId, trainee: Text) -> Decision<Lecture> {
    let key = (id, trainee);
    let application = world.require::<Application>(&key)?;
    let mut lecture = world.require::<Lecture>(&id)?;
    world.delete::<Application>(key);
    lecture.count_out(application.applied_at);
    promote(world, &mut lecture);
    world.put(lecture.clone());
    Ok(lecture)
}

//! Creating, correcting and calling off lectures.

use super::{Lecture, LectureText, applying::promote};
use crate::{
    Caller, Code, Decision, Fault, Instant, LectureId, Refusal, Text, World,
    input::{self, Checks},
    journal::{self, Action},
    mail::{self, Recipient, Topic},
    state::Sequence,
};

form! {
    /// Creation needs every field; a correction sends those that change.
    pub struct LectureForm {
        pub name: Option<String>,
        pub location: Option<String>,
        /// When it begins: a local time in the request's zone, or one with an offset.
        pub released_at: Option<String>,
        pub trainer: Option<String>,
        pub max_trainee_count: Option<i64>,
        pub content: Option<String>,
    }
}

pub fn create(world: &mut World, caller: &Caller, form: &LectureForm, zone: &str) -> Decision<LectureId> {
    caller.lecture_organiser()?;
    let id = LectureId(world.next(Sequence::Lecture));
    let (blank, starts_at) = (Text::default, Instant(i64::MIN));
    let mut lecture =
        Lecture { id, name: blank(), starts_at, capacity: 0, taken: 0, recent: [].into(), called_off: false };
    let mut text = LectureText { lecture: id, location: blank(), trainer: blank(), content: blank() };
    let mut checks = Checks::default();
    checks.require("name", &form.name);
    checks.require("location", &form.location);
    checks.require("releasedAt", &form.released_at);
    checks.require("trainer", &form.trainer);
    checks.require("maxTraineeCount", &form.max_trainee_count);
    checks.require("content", &form.content);
    form.apply(world, (&mut lecture, &mut text), zone, checks)?;

    journal::record(world, caller, Action::CreateLecture, &lecture.name);
    world.insert(lecture);
    world.insert(text);
    Ok(id)
}

pub fn edit(world: &mut World, caller: &Caller, id: LectureId, form: &LectureForm, zone: &str) -> Decision<()> {
    let (mut lecture, mut text) = (standing(world, caller, id)?, world.require::<LectureText>(&id)?);
    let start_before = lecture.starts_at;
    form.apply(world, (&mut lecture, &mut text), zone, Checks::default())?;

    if lecture.starts_at != start_before {
        mail::post(world, Recipient::Applicants { lecture: id }, Topic::LectureMoved { lecture: id });
    }
    promote(world, &mut lecture);
    journal::record(world, caller, Action::EditLecture, &lecture.name);
    world.put(lecture);
    world.put(text);
    Ok(())
}

/// The applications stay, so that their owners see what became of them.
pub fn call_off(world: &mut World, caller: &Caller, id: LectureId) -> Decision<()> {
    let lecture = standing(world, caller, id)?;
    mail::post(world, Recipient::Applicants { lecture: id }, Topic::LectureCalledOff { lecture: id });
    journal::record(world, caller, Action::CallOffLecture, &lecture.name);
    world.put(Lecture { called_off: true, ..lecture });
    Ok(())
}

fn standing(world: &mut World, caller: &Caller, id: LectureId) -> Decision<Lecture> {
    caller.lecture_organiser()?;
    Ok(world.get::<Lecture>(&id)?.filter(|lecture| !lecture.called_off).ok_or(Code::ResourceNotFound)?)
}

impl LectureForm {
    fn apply(
        &self,
        world: &World,
        (lecture, text): (&mut Lecture, &mut LectureText),
        zone: &str,
        mut checks: Checks,
    ) -> Result<(), Refusal> {
        for (slot, field, value, most) in [
            (&mut lecture.name, "name", &self.name, input::NAME_CHARS),
            (&mut text.location, "location", &self.location, input::LOCATION_CHARS),
            (&mut text.trainer, "trainer", &self.trainer, input::NAME_CHARS),
            (&mut text.content, "content", &self.content, input::DESCRIPTION_CHARS),
        ] {
            checks.set(slot, field, value.as_ref().map(|value| input::text(value, most)));
        }
        let room = i64::from(lecture.taken.max(1))..=i64::from(i32::MAX);
        checks.set(&mut lecture.capacity, "maxTraineeCount", self.max_trainee_count.map(|n| input::within(n, room)));
        let start_before = lecture.starts_at;
        let start = self.released_at.as_ref().map(|start| world.zones.read(start, zone));
        checks.set(&mut lecture.starts_at, "releasedAt", start);
        checks.finish()?;

        if lecture.starts_at != start_before && lecture.has_begun(world.now) {
            let fault = Fault::past();
            return Err(Refusal::from(Code::InvalidReleaseAt).because("releasedAt", fault));
        }
        Ok(())
    }
}

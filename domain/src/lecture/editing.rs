//! Creating, correcting and calling off lectures.

use super::{Lecture, LectureText, applying::promote};
use crate::{
    Caller, Code, Decision, Fault, Instant, LectureId, Refusal, Text, World,
    input::{self, Checks},
    journal::{self, Action, Setting, Settings, Target, Value},
    mail::{self, Recipient, Topic},
    state::Sequence,
    wording::grouped,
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

    journal::record(world, caller, Action::CreateLecture, Target::named(&lecture.name));
    world.insert(lecture);
    world.insert(text);
    Ok(id)
}

pub fn edit(world: &mut World, caller: &Caller, id: LectureId, form: &LectureForm, zone: &str) -> Decision<()> {
    let before = (standing(world, caller, id)?, world.require::<LectureText>(&id)?);
    let (mut lecture, mut text) = before.clone();
    form.apply(world, (&mut lecture, &mut text), zone, Checks::default())?;

    let is_elsewhere = text.location != before.1.location && !lecture.has_begun(world.now);
    if lecture.starts_at != before.0.starts_at || is_elsewhere {
        mail::post(world, Recipient::Applicants { lecture: id }, Topic::LectureMoved { lecture: id });
    }
    promote(world, &mut lecture);
    let after = (lecture.clone(), text.clone());
    journal::record_correction(world, caller, (Action::EditLecture, Target::named(&lecture.name)), (&before, &after));
    world.put(lecture);
    world.put(text);
    Ok(())
}

/// The applications stay, so that their owners see what became of them.
pub fn call_off(world: &mut World, caller: &Caller, id: LectureId) -> Decision<()> {
    let lecture = standing(world, caller, id)?;
    mail::post(world, Recipient::Applicants { lecture: id }, Topic::LectureCalledOff { lecture: id });
    journal::record(world, caller, Action::CallOffLecture, Target::named(&lecture.name));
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
        let capacity = self.max_trainee_count.map(|places| capacity(places, lecture.taken));
        checks.set(&mut lecture.capacity, "maxTraineeCount", capacity);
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

fn capacity(places: i64, taken: u32) -> Result<u32, Fault> {
    Some(input::within(places, 1..=i32::MAX.into())?).filter(|&places| places >= taken).ok_or_else(|| {
        let taken = grouped(taken);
        Fault::new(
            format!("이미 {taken}명이 신청해 그보다 줄일 수 없습니다. 먼저 신청자를 제외해 주세요."),
            format!("{taken} people have a place. For fewer places, remove some of them first."),
        )
    })
}

impl Settings for (Lecture, LectureText) {
    fn settings(&self) -> Vec<(Setting, Value)> {
        let (lecture, text) = self;
        vec![
            (Setting::Name, Value::text(&lecture.name)),
            (Setting::Speaker, Value::text(&text.trainer)),
            (Setting::Description, Value::text(&text.content)),
            (Setting::Start, Value::Time(lecture.starts_at)),
            (Setting::Venue, Value::text(&text.location)),
            (Setting::Capacity, Value::Number(lecture.capacity)),
        ]
    }
}

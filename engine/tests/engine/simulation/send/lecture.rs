//! The calls about lectures.

use serde_json::json;
use usher_domain::{LectureId, Text};

use super::{Call, Numbers, id, index};
use crate::{
    simulation::model::lecture::Command::{self, *},
    site::{at, form},
};

impl Call<'_> {
    pub async fn lecture(&self, command: Command) -> Numbers {
        let Self { node, caller, .. } = self;
        let (key, text) = (|lecture| LectureId(id(lecture)), |number: usize| Text::from(number.to_string()));
        let fields = |starts: i64, room: usize| {
            form(json!({
                "name": "Models", "location": "Annex 4", "trainer": "Sample Speaker", "content": "Bring a seed.",
                "releasedAt": at(starts), "maxTraineeCount": room,
            }))
        };
        match command {
            CreateLecture { starts, room } => {
                return Ok(vec![index(node.create_lecture(caller, fields(starts, room), node.zone()).await?.0)]);
            }
            EditLecture { lecture, starts, room } => {
                node.edit_lecture(caller, key(lecture), fields(starts, room), node.zone()).await?;
            }
            CallOffLecture { lecture } => node.call_off_lecture(caller, key(lecture)).await?,
            ApplyFor { lecture, number } => node.apply_for(caller, key(lecture), text(number)).await?,
            CancelApplication { lecture, number } => {
                node.cancel_application(caller, key(lecture), text(number)).await?
            }
            RemoveApplicant { lecture, number } => node.remove_applicant(caller, key(lecture), text(number)).await?,
            JoinWaitlist { lecture, number } => {
                return Ok(vec![node.join_waitlist(caller, key(lecture), text(number)).await? as i64]);
            }
            LeaveWaitlist { lecture, number } => node.leave_waitlist(caller, key(lecture), text(number)).await?,
        }
        Ok(vec![])
    }
}

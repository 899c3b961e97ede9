//! Lectures on the wire, with their times local to the request's zone.

use serde::{Deserialize, Serialize};
use usher_domain::lecture::{Enrolment, Lecture, LectureDetail};
use usher_domain::{LectureId, Text};
use usher_engine::zone::Zone;
use utoipa::{IntoParams, ToSchema};

use super::envelope::LocalTime;

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct ApplicationFilter {
    pub lecture_key: Option<LectureId>,
    pub trainee_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewLecture {
    pub lecture_key: LectureId,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    /// From 1; 0 for someone who got a place at once.
    pub position: usize,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LectureRow {
    pub key: LectureId,
    pub lecture_key: LectureId,
    pub name: Text,
    pub max_trainee_count: u32,
    pub remain_trainee_count: u32,
    /// When it begins.
    #[schema(value_type = String)]
    pub released_at: LocalTime,
    /// In the ranking only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<u32>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LectureInFull {
    #[serde(flatten)]
    pub lecture: LectureRow,
    pub location: Text,
    pub trainer: Text,
    pub content: Text,
    pub called_off: bool,
    pub waiting_count: usize,
    /// Whether the caller has a place.
    pub applied: bool,
    /// The caller's position on the waitlist.
    pub position: Option<usize>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AwaitedLecture {
    #[serde(flatten)]
    pub lecture: LectureRow,
    pub position: usize,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApplicationRow {
    pub key: i64,
    pub lecture_trainee_key: i64,
    pub lecture_key: LectureId,
    /// The lecture's name.
    pub name: Text,
    pub trainee_id: Text,
    #[schema(value_type = String)]
    pub apply_at: LocalTime,
}

impl LectureRow {
    pub fn new(lecture: Lecture, zone: &Zone) -> Self {
        Self {
            key: lecture.id,
            lecture_key: lecture.id,
            max_trainee_count: lecture.capacity,
            remain_trainee_count: lecture.places_left(),
            released_at: LocalTime::new(zone, lecture.starts_at),
            name: lecture.name,
            score: None,
        }
    }
}

impl LectureInFull {
    pub fn new(LectureDetail { lecture, text, waiting, applied, position }: LectureDetail, zone: &Zone) -> Self {
        Self {
            called_off: lecture.called_off,
            lecture: LectureRow::new(lecture, zone),
            location: text.location,
            trainer: text.trainer,
            content: text.content,
            waiting_count: waiting,
            applied,
            position,
        }
    }
}

impl ApplicationRow {
    pub fn new(Enrolment { application, lecture }: Enrolment, zone: &Zone) -> Self {
        Self {
            key: application.id,
            lecture_trainee_key: application.id,
            lecture_key: lecture.id,
            name: lecture.name,
            trainee_id: application.trainee,
            apply_at: LocalTime::new(zone, application.applied_at),
        }
    }
}

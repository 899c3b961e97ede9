//! Lectures: places, the waitlist, the listing window and the ranking.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use serde_json::json;
use usher_domain::{LectureId, PageQuery};
use usher_engine::Format;

use crate::site::*;

async fn enrol(site: &Site, lecture: LectureId, numbers: &[&str]) {
    for &number in numbers {
        site.apply_for(&site.boss, lecture, number.into()).await.unwrap();
    }
}

async fn wait(site: &Site, lecture: LectureId, number: &str) -> usize {
    site.join_waitlist(&site.boss, lecture, number.into()).await.unwrap()
}

on_both! {
    async fn refusals_come_in_the_order_that_clients_rely_on(site) {
        let (lecture, missing) = (site.talk(1, json!({})).await, LectureId(999));
        let apply = async |lecture, number: &str| site.apply_for(&site.boss, lecture, number.into()).await;
        enrol(site, lecture, &["a"]).await;
        refused!(apply(missing, &"7".repeat(33)).await, InvalidRequest, "traineeId");
        refused!(apply(missing, "a").await, ResourceNotFound);
        refused!(apply(lecture, "A").await, StateIsFull);
        site.skip(2 * DAY);
        refused!(apply(lecture, "a").await, AlreadyApplied);
        refused!(apply(lecture, "b").await, LectureClosed);
        refused!(site.cancel_application(&site.boss, lecture, "b".into()).await, ResourceNotFound);
        refused!(site.cancel_application(&site.boss, lecture, "a".into()).await, LectureClosed);
        assert_eq!(site.enrolled(lecture).await, ["a"]);
    }

    async fn an_employee_reads_and_changes_only_their_own(site) {
        let (lecture, employee) = (site.talk(5, json!({})).await, site.employee("0088").await);
        enrol(site, lecture, &["88"]).await;
        site.apply_for(&employee, lecture, "0088".into()).await.unwrap();
        let own = site.applications_of(&employee, "0088", false, PageQuery::default()).await.unwrap();
        assert_eq!(own.contents.len(), 1);
        refused!(site.applications_of(&employee, "88", false, PageQuery::default()).await, Forbidden);
        refused!(site.applications(&employee, (Some(lecture), None), PageQuery::default()).await, Forbidden);
        refused!(site.cancel_application(&employee, lecture, "88".into()).await, Forbidden);
        refused!(site.remove_applicant(&employee, lecture, "0088".into()).await, Forbidden);
        refused!(site.join_waitlist(&employee, lecture, "89".into()).await, Forbidden);
        refused!(site.awaited_by(&employee, "88"), Forbidden);
    }

    async fn freed_places_go_to_the_head_of_the_waitlist(site) {
        let lecture = site.talk(1, json!({})).await;
        let positions = futures_util::future::join_all(["a", "b", "c", "d", "b"].map(|number| wait(site, lecture, number))).await;
        assert_eq!(positions, [0, 1, 2, 3, 1]);
        site.leave_waitlist(&site.boss, lecture, "b".into()).await.unwrap();
        assert_eq!(wait(site, lecture, "b").await, 3);
        site.restart().await;
        site.cancel_application(&site.boss, lecture, "a".into()).await.unwrap();
        let resize = async |room: u32| site.edit_lecture(&site.boss, lecture, form(json!({"maxTraineeCount": room})), site.zone()).await;
        resize(2).await.unwrap();
        refused!(resize(1).await, InvalidRequest, "maxTraineeCount");
        assert_eq!(site.enrolled(lecture).await, ["c", "d"]);
    }

    async fn nobody_is_moved_up_after_the_start(site) {
        let lecture = site.talk(1, json!({"releasedAt": "2027-03-01T15:00"})).await;
        enrol(site, lecture, &["a"]).await;
        wait(site, lecture, "b").await;
        site.skip(3 * 3_600 + 15 * 60);
        site.remove_applicant(&site.boss, lecture, "a".into()).await.unwrap();
        assert_eq!(site.enrolled(lecture).await, [""; 0]);
    }

    async fn the_listing_window_turns_at_midnight_in_the_sites_zone(site) {
        let today = site.talk(5, json!({"releasedAt": "2027-03-01T23:59:59"})).await;
        let last = site.talk(5, json!({"releasedAt": "2027-03-08T23:59:59"})).await;
        let beyond = site.talk(5, json!({"releasedAt": "2027-03-09T00:00"})).await;
        let employee = site.employee("e").await;
        site.skip(DAY / 2 - 1);
        assert_eq!(site.listed(), [last, today]);
        refused!(site.apply_for(&employee, beyond, "e".into()).await, ResourceNotFound);
        refused!(site.lecture(&employee, beyond).await, ResourceNotFound);
        site.skip(1);
        assert_eq!(site.listed(), [beyond, last, today]);
        site.apply_for(&employee, beyond, "e".into()).await.unwrap();
        site.skip(DAY);
        assert_eq!(site.listed(), [beyond, last]);
    }

    async fn the_ranking_counts_three_calendar_days_across_midnight_and_a_restart(site) {
        let later = json!({"releasedAt": at(6 * DAY)});
        let (old, new) = (site.talk(9, later.clone()).await, site.talk(9, later).await);
        enrol(site, old, &["a", "b", "c"]).await;
        site.skip(DAY);
        enrol(site, old, &["d"]).await;
        enrol(site, new, &["a", "b"]).await;
        site.skip(DAY + DAY / 2 - 1);
        site.cancel_application(&site.boss, old, "a".into()).await.unwrap();
        assert_eq!(site.scores(), [(old, 3), (new, 2)]);
        site.skip(1);
        assert_eq!(site.scores(), [(new, 2), (old, 1)]);
        enrol(site, old, &["e"]).await;
        site.cancel_application(&site.boss, old, "b".into()).await.unwrap();
        site.restart().await;
        assert_eq!(site.scores(), [(new, 2), (old, 2)]);
        site.skip(DAY);
        assert_eq!(site.scores(), [(old, 1)]);
    }

    async fn a_lecture_that_is_called_off_leaves_the_lists_but_its_applicants_can_see_why(site) {
        let (lecture, employee) = (site.talk(5, json!({})).await, site.employee("e").await);
        enrol(site, lecture, &["e"]).await;
        site.call_off_lecture(&site.boss, lecture).await.unwrap();
        assert_eq!((site.listed(), site.scores()), (vec![], vec![]));
        refused!(site.apply_for(&site.boss, lecture, "f".into()).await, ResourceNotFound);
        assert!(site.applications_of(&employee, "e", false, PageQuery::default()).await.unwrap().is_empty);
        assert!(site.lecture(&employee, lecture).await.unwrap().lecture.called_off);
    }

    async fn an_export_keeps_korean_names_leading_zeros_and_what_looks_like_a_formula(site) {
        let (lecture, roster) = (site.talk(2, json!({})).await, "사번,이름,이메일\n00006,홍길동,a@example.org\n7,=1+1,b@example.org");
        site.import_roster(&site.boss, roster.into(), false).await.unwrap();
        enrol(site, lecture, &["00006", "7"]).await;
        let export = async |format| site.export_applicants(&site.boss, lecture, format, site.zone()).await.unwrap().bytes;
        let csv = String::from_utf8(export(Format::Csv).await).unwrap();
        assert!(csv.starts_with("\u{FEFF}\"사번") && csv.contains(r#""00006","홍길동""#) && csv.contains(r#""'=1+1""#), "{csv}");
        let cells = Xlsx::new(Cursor::new(export(Format::Xlsx).await)).unwrap().worksheet_range("Sheet1").unwrap();
        assert_eq!([(1, 0), (1, 1), (2, 1)].map(|at| cells[at].clone()), ["00006", "홍길동", "=1+1"].map(|text| Data::String(text.into())));
    }
}

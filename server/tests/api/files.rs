//! Rosters going in, and exports and calendar entries coming out.

use serde_json::json;

use crate::scene::Scene;
use crate::server::{Ask, Server};

const ROSTER: &str = "사번,이름,이메일\n10417,홍길동,Gil@example.org\n6,Io,io@example.org\n";

#[tokio::test]
async fn a_preview_warns_of_lost_zeros_and_counts_changes_and_imports_nothing() {
    let server = Server::serve(&[]).await;
    let imported = server.api("POST /admin/roster").body(ROSTER).reply().await.result();
    assert_eq!(imported["employees"][0]["email"], "gil@example.org");
    let next = format!("{}10500,Lu,lu@example.org", ROSTER.replace("Io", "Io Marsh"));
    let preview = server.api("POST /admin/roster/preview").body(next).reply().await.result();
    assert_eq!([&preview["added"], &preview["changed"]], [1, 1]);
    assert!(preview["warning"].as_str().unwrap().contains("00006"));
    let employees = server.api("GET /admin/employees?after=10417").reply().await.result();
    assert_eq!(
        employees,
        json!([{"traineeId": "6", "name": "Io", "email": "io@example.org", "userId": null, "active": true}])
    );
}

#[tokio::test]
async fn people_who_are_on_the_roster_are_added_again_only_when_confirmed_and_can_be_deleted() {
    let server = Server::serve(&[]).await;
    server.api("POST /admin/roster").body(ROSTER).reply().await.result();
    let again = "사번,이름,이메일\n00006,Io,io@example.org\n";
    let preview = server.api("POST /admin/roster/preview").body(again).reply().await.result();
    let pair = &preview["lookalikes"][0];
    assert_eq!([&pair["row"]["traineeId"], &pair["known"]["traineeId"]], ["00006", "6"]);
    assert!(preview["warning"].as_str().unwrap().contains("00006"));
    for route in ["POST /admin/roster", "POST /admin/roster?confirm=false"] {
        assert!(server.api(route).body(again).reply().await.refusal().starts_with("400 INVALID_REQUEST file"));
    }
    server.api("POST /admin/roster?confirm=true").body(again).reply().await.result();
    for status in [204, 404] {
        assert_eq!(server.api("DELETE /admin/employees/00006").reply().await.status, status);
    }
    assert_eq!(server.api("GET /admin/employees").reply().await.result().as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn one_bad_row_is_named_and_nothing_is_imported() {
    let server = Server::serve(&[]).await;
    let reply =
        server.api("POST /admin/roster").header("accept-language", "en").body(format!("{ROSTER}7,Lu,lu")).reply().await;
    assert_eq!(reply.refusal(), "400 INVALID_REQUEST file");
    let message = &reply.json["errorInfo"]["fieldErrors"][0]["defaultMessage"];
    assert_eq!(message, "Row 4: In “email”: This is not an e-mail address.");
    assert_eq!(server.api("GET /admin/employees").reply().await.result(), json!([]));
}

#[tokio::test]
async fn bad_rows_of_every_kind_are_named_together_and_counted_past_twenty() {
    let server = Server::serve(&[]).await;
    let blanks: String = (100..130).map(|number| format!("{number},,lu@example.org\n")).collect();
    let file = format!("{ROSTER}7,#N/A,lu@example.org\n1.0,Lu,lu@example.org\n6,Lu,lu@example.org\n{blanks}");
    let reply = server.api("POST /admin/roster").header("accept-language", "en").body(file).reply().await;
    let faults = reply.json["errorInfo"]["fieldErrors"].as_array().unwrap();
    let (count, named) = faults.split_last().unwrap();
    let rows: Vec<_> =
        named.iter().map(|fault| fault["defaultMessage"].as_str().unwrap().split(':').next().unwrap()).collect();
    assert_eq!(rows, (4..24).map(|row| format!("Row {row}")).collect::<Vec<_>>());
    assert_eq!(count["defaultMessage"], "In all, 33 rows need correcting.");
}

#[tokio::test]
async fn an_export_has_tickets_and_not_holds() {
    let server = Server::serve(&[]).await;
    let scene = Scene::named(&server, "=1+1").await;
    let reply = server.api("GET /admin/concerts/1/attendees.csv").header("accept-language", "en").reply().await;
    assert_eq!(reply.header("content-disposition"), "attachment; filename=\"concert-1-attendees.csv\"");
    let [headings, row] = reply.text.lines().collect::<Vec<_>>()[..] else { panic!("{reply:?}") };
    assert!(headings.starts_with("\u{FEFF}\"Date\",\"Venue\""));
    assert!(row.ends_with(&scene.fill(r#","'=1+1","A","1","2","2","'=1+1","","0","{order}","{code}","""#)), "{row}");
}

#[tokio::test]
async fn a_calendar_entry_keeps_text_as_text_and_follows_a_cancellation() {
    let server = Server::serve(&[]).await;
    let scene = Scene::named(&server, "Hall; 2\r\nEND:VEVENT").await;
    let entry = async || server.api(&scene.fill("GET /reservations/{order}/calendar.ics")).reply().await.text;
    let before = entry().await;
    assert_eq!(before.lines().filter(|line| *line == "END:VEVENT").count(), 1);
    assert!(before.contains("LOCATION:Hall\\; 2") && before.contains("STATUS:CONFIRMED"), "{before}");
    server.done("POST /admin/dates/1/cancellation", json!({})).await;
    let after = entry().await;
    assert!(
        after.contains("STATUS:CANCELLED")
            && after.contains(before.lines().find(|line| line.starts_with("UID:")).unwrap())
    );
}

//! A file against the roster that it updates, and taking a row back.

use futures_util::future::join_all;
use serde_json::json;
use usher_domain::Lang;
use usher_engine::{ImportedRoster, Outcome};

use crate::site::*;

/// How many the comparison reads at a time.
const EMPLOYEES_A_READ: usize = 10_000;

impl Site {
    async fn upload(&self, rows: &str, confirmed: bool) -> Outcome<ImportedRoster> {
        self.import_roster(&self.boss, format!("사번,이름,이메일\n{rows}").into(), confirmed).await
    }

    /// Imports one row, and gives its invitation's secret.
    async fn invited(&self, row: &str) -> String {
        let url = self.upload(row, false).await.unwrap().employees.remove(0).invitation_url.unwrap();
        url.rsplit('/').next().unwrap().into()
    }

    async fn rows_in(&self, table: &str) -> i64 {
        self.database.number(&format!("SELECT count(*) FROM {table}")).await
    }
}

on_both! {
    async fn new_numbers_that_seem_to_be_known_people_are_named_and_wait_to_be_confirmed(site) {
        site.config.site.sends_mail = true;
        site.restart().await;
        site.upload("00101,Io,io@example.org\n00102,Lu,lu@example.org", false).await.unwrap();
        site.set_employee_active(&site.boss, "00102".into(), false).await.unwrap();

        let again = "102,Lu,lu@home.example\nE7,Io Marsh,IO@example.org\n103,Kit,kit@example.org";
        let refusal = site.upload(again, false).await.unwrap_err();
        let named: Vec<_> = refusal.faults.iter().map(|(_, fault)| fault.message(Lang::English)).collect();
        assert_eq!(named[..2], [
            "The new number 102 (Lu) seems to be 00102 (Lu, deactivated): the numbers differ only in leading zeros.",
            "The new number E7 (Io Marsh) seems to be 00101 (Io): both have the address io@example.org.",
        ]);
        assert!(named[2].contains("already: 2.") && named[2].contains("?confirm=true"));
        assert_eq!([site.rows_in("employees").await, site.rows_in("jobs").await], [2, 2]);

        assert_eq!(site.upload(again, true).await.unwrap().preview.added, 3);
        assert_eq!(site.upload(again, false).await.unwrap().preview.added, 0, "once confirmed, they are known");
    }

    async fn a_lookalike_is_found_at_the_end_of_a_long_roster(site) {
        let rows: String = (0..=EMPLOYEES_A_READ).map(|number| format!("{number:06},Io,{number}@example.org\n")).collect();
        site.upload(&rows, false).await.unwrap();
        refused!(site.upload(&format!("{EMPLOYEES_A_READ},Io,io@example.org"), false).await, InvalidRequest, "file");
    }

    async fn of_two_spellings_that_are_imported_at_once_only_one_gets_in(site) {
        let rows = ["00101,Io,io@example.org", "0101,Io,io@example.org", "101,Io,io@example.org"];
        let outcomes = join_all(rows.map(|row| site.upload(row, false))).await;
        assert_eq!(outcomes.iter().filter(|outcome| outcome.is_ok()).count(), 1);
        assert_eq!(site.rows_in("employees").await, 1);
    }

    async fn a_number_that_passes_to_another_person_gets_a_warning(site) {
        site.upload("1,Io,io@example.org\n2,Lu,lu@example.org", false).await.unwrap();
        let doubts = site.upload("1,Kit,kit@example.org\n2,Lu Ortiz,lu@example.org", false).await.unwrap().preview.doubts;
        assert!(doubts[0].message(Lang::English).contains("address: 1, such as 1, from Io to Kit"));
    }

    async fn a_deleted_row_loses_its_account_and_its_waitlists_but_must_first_give_up_its_places(site) {
        let (full, roomy) = (site.talk(1, json!({})).await, site.talk(1, json!({"name": "Bees"})).await);
        let employee = site.employee("101").await;
        for (lecture, number) in [(full, "other"), (full, "101"), (roomy, "101")] {
            site.join_waitlist(&site.boss, lecture, number.into()).await.unwrap();
        }
        refused!(site.delete_employee(&employee, "101".into()).await, Forbidden);
        let refusal = site.delete_employee(&site.boss, "101".into()).await.unwrap_err();
        assert!(refusal.to_string().contains("a coming lecture: Bees."), "{refusal}");

        site.remove_applicant(&site.boss, roomy, "101".into()).await.unwrap();
        site.delete_employee(&site.boss, "101".into()).await.unwrap();
        assert_eq!([site.rows_in("employees").await, site.rows_in("waiters").await], [0, 0]);
        assert_eq!(site.profile(&employee, employee.account().unwrap()).await.unwrap().trainee_id, None);
        assert_eq!(site.rows_in("deeds WHERE action = 'DELETE_EMPLOYEE'").await, 1);
        refused!(site.delete_employee(&site.boss, "101".into()).await, ResourceNotFound);
    }

    async fn a_deleted_rows_invitation_stays_dead_when_its_number_comes_back(site) {
        let mistaken = site.invited("101,Leaver,leaver@example.org").await;
        site.delete_employee(&site.boss, "101".into()).await.unwrap();
        refused!(site.invitation(&mistaken).await, ResourceNotFound);
        let meant = site.invited("101,Io,io@example.org").await;
        refused!(site.accept_invitation(&site.boss, HERE, mistaken, Some("password")).await, ResourceNotFound);
        assert_eq!(&*site.invitation(&meant).await.unwrap().name, "Io");
    }
}

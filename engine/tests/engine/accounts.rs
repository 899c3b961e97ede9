//! Sessions, one-time links, roles, the roster and erasure.

use serde_json::json;
use usher_domain::{
    Caller, Code, Role,
    account::{RosterRow, SignInForm, SignUpForm, SignedIn},
};

use usher_domain::Won;

use crate::site::*;

fn details(email: &str) -> SignUpForm {
    form(json!({"email": email, "password": "8 chars!", "name": "Sample Person"}))
}

fn password(email: &str, password: &str) -> SignInForm {
    form(json!({"email": email, "password": password}))
}

async fn sign_up(site: &Site, email: &str) -> SignedIn {
    site.sign_up(&Caller::default(), HERE, details(email)).await.unwrap()
}

fn secret(url: &str) -> String {
    url.rsplit('/').next().unwrap().into()
}

async fn invite(site: &Site, email: &str) -> String {
    let row = RosterRow { trainee: "0705".into(), name: "Sample Employee".into(), email: email.into() };
    secret(site.import_employees(&site.boss, vec![row]).await.unwrap()[0].invitation_url.as_ref().unwrap())
}

on_both! {
    async fn a_leaver_is_not_promoted_and_can_be_erased_from_the_roster(site) {
        let (lecture, leaver) = (site.talk(1, json!({})).await, site.employee("Émile").await);
        for number in ["first", "Émile", "next"] {
            site.join_waitlist(&site.boss, lecture, number.into()).await.unwrap();
        }
        assert_eq!(site.search_people(&site.boss, "ÉMILE").await.unwrap().len(), 1);
        site.set_employee_active(&site.boss, "Émile".into(), false).await.unwrap();
        site.cancel_application(&site.boss, lecture, "first".into()).await.unwrap();
        assert_eq!(site.enrolled(lecture).await, ["next"]);
        site.erase(&site.boss, leaver.account().unwrap(), Won::ZERO).await.unwrap();
        let row = site.employees(&site.boss, "", "", 9).await.unwrap().remove(0);
        assert_eq!((&*row.name, row.account, row.active), ("", None, false));
    }

    async fn an_account_is_not_erased_while_a_refund_is_on_its_way(site) {
        let show = site.show(json!({})).await;
        let [buyer] = site.buyers(&show, PRICE).await;
        site.buy(&buyer, show.dates[0], &[1]).await;
        site.cancel_date(&site.boss, show.dates[0]).await.unwrap();
        refused!(site.erase(&buyer, buyer.account().unwrap(), Won::ZERO).await, InvalidRequest, "account");
    }

    async fn two_organisers_cannot_demote_each_other(site) {
        let mut organisers = Vec::new();
        for email in ["a@example.org", "b@example.org"] {
            let made = sign_up(site, email).await;
            site.set_role(&site.boss, made.user_id, Role::Organiser).await.unwrap();
            organisers.push((site.identify(&made.access_token).await.unwrap(), made.user_id));
        }
        site.set_role(&organisers[0].0, organisers[1].1, Role::Member).await.unwrap();
        refused!(site.set_role(&organisers[1].0, organisers[0].1, Role::Member).await, Forbidden);
    }

    async fn a_sign_in_lasts_thirty_days_and_only_digests_are_stored(site) {
        let made = sign_up(site, "a@example.org").await;
        refused!(site.sign_up(&Caller::default(), HERE, details(" A@Example.org")).await, EmailTaken);
        let (id, rest) = made.access_token.split_once('.').unwrap();
        assert_eq!(site.database.number(&format!("SELECT count(*) FROM sessions WHERE digest LIKE '%{rest}%'")).await, 0);
        assert_eq!(site.database.number("SELECT count(*) FROM accounts WHERE password LIKE '$argon2id$%'").await, 1);
        refused!(site.identify(&format!("{id}.{}", "0".repeat(32))).await, Unauthenticated);
        site.skip(30 * DAY - 1);
        site.identify(&made.access_token).await.unwrap();
        site.skip(1);
        refused!(site.identify(&made.access_token).await, Unauthenticated);
    }

    async fn guessing_a_password_is_slowed(site) {
        sign_up(site, "a@example.org").await;
        let mut codes = Vec::new();
        for _ in 0..11 {
            codes.push(site.sign_in(HERE, password("a@example.org", "a wrong one")).await.unwrap_err().code);
        }
        assert_eq!(codes, [&[Code::Unauthenticated; 10][..], &[Code::RateLimited]].concat());
        site.skip(12);
        site.sign_in(HERE, password("A@example.org ", "8 chars!")).await.unwrap();
    }

    async fn signing_out_and_a_reset_end_sessions_on_every_node(site) {
        let (first, other) = (sign_up(site, "a@example.org").await.access_token, site.node().await);
        let second = site.sign_in(HERE, password("a@example.org", "8 chars!")).await.unwrap().access_token;
        other.identify(&second).await.unwrap();
        site.sign_out(&other.identify(&first).await.unwrap()).await.unwrap();
        other.catch_up().await.unwrap();
        refused!(other.identify(&first).await, Unauthenticated);

        let link = secret(&site.reset_link(&site.boss, "a@example.org".into()).await.unwrap());
        site.reset_password(HERE, link.clone(), "a new password").await.unwrap();
        refused!(site.reset_password(HERE, link, "another password").await, ResourceNotFound);
        other.catch_up().await.unwrap();
        refused!(other.identify(&second).await, Unauthenticated);
        other.sign_in(HERE, password("a@example.org", "a new password")).await.unwrap();
        other.close().await;
    }

    async fn set_up_links_die_with_the_first_organiser(site) {
        let (first, second) = (site.setup_link().await.unwrap().unwrap(), site.setup_link().await.unwrap().unwrap());
        let made = site.set_up(&Caller::default(), HERE, secret(&first), details("a@example.org")).await.unwrap();
        let organiser = site.identify(&made.access_token).await.unwrap();
        refused!(site.set_up(&Caller::default(), HERE, secret(&second), details("b@example.org")).await, ResourceNotFound);
        refused!(site.set_role(&organiser, made.user_id, Role::Member).await, InvalidRequest, "role");
        assert_eq!(site.setup_link().await.unwrap(), None);
    }

    async fn a_role_given_to_an_address_does_not_go_to_whoever_signed_up_with_it(site) {
        let squatter = sign_up(site, "door@example.org").await;
        site.identify(&squatter.access_token).await.unwrap();
        let staff = form(json!({"email": "door@example.org", "name": "Door", "role": "DOOR"}));
        let link = site.add_staff(&site.boss, staff).await.unwrap().unwrap();
        refused!(site.identify(&squatter.access_token).await, Unauthenticated);
        refused!(site.sign_in(HERE, password("door@example.org", "8 chars!")).await, Unauthenticated);
        let made = site.reset_password(HERE, secret(&link), "the real one").await.unwrap();
        let door = site.identify(&made.access_token).await.unwrap();
        assert_eq!((door.door_staff(), door.organiser()), (Ok(()), Err(Code::Forbidden)));
    }

    async fn a_role_given_to_an_address_does_not_go_to_whoever_invited_themselves_under_it(site) {
        let link = invite(site, "boss@example.org").await;
        let squatter = site.accept_invitation(&Caller::default(), HERE, link, Some("8 chars!")).await.unwrap();
        let staff = form(json!({"email": "boss@example.org", "name": "Boss", "role": "ORGANISER"}));
        assert!(site.add_staff(&site.boss, staff).await.unwrap().is_some());
        refused!(site.identify(&squatter.access_token).await, Unauthenticated);
    }

    async fn a_key_has_its_role_until_it_is_revoked(site) {
        let key = site.issue_key(&site.boss, form(json!({"name": "HR", "role": "LECTURES"}))).await.unwrap();
        let caller = site.identify(&key.api_key).await.unwrap();
        assert_eq!((caller.lecture_organiser(), caller.organiser()), (Ok(()), Err(Code::Forbidden)));
        refused!(site.identify(&format!("{}0", key.api_key)).await, Unauthenticated);
        site.revoke_key(&site.boss, key.key_id).await.unwrap();
        refused!(site.identify(&key.api_key).await, Unauthenticated);
    }

    async fn an_invitation_binds_once_and_a_leaver_loses_the_number(site) {
        let (to_old_address, link) = (invite(site, "old@example.org").await, invite(site, "new@example.org").await);
        let accept = async |link: &str| site.accept_invitation(&Caller::default(), HERE, link.into(), Some("8 chars!")).await;
        refused!(accept(&to_old_address).await, ResourceNotFound);
        let spare = invite(site, "new@example.org").await;
        let token = accept(&link).await.unwrap().access_token;
        refused!(accept(&spare).await, ResourceNotFound);
        for active in [true, false, true] {
            site.set_employee_active(&site.boss, "0705".into(), active).await.unwrap();
            assert_eq!(site.identify(&token).await.unwrap().acts_for("0705").is_ok(), active);
        }
    }

    async fn erasing_leaves_the_ledger_and_no_trace_of_the_person(site) {
        let show = site.show(json!({"dates": [date(1)]})).await;
        let made = sign_up(site, "a@example.org").await;
        let mut person = site.identify(&made.access_token).await.unwrap();
        site.top_up(&person, form(json!({"amount": PRICE}))).await.unwrap();
        refused!(site.erase(&person, made.user_id, Won::ZERO).await, InvalidRequest, "account");
        site.enter(&mut person, &show).await;
        site.buy(&person, show.dates[0], &[1]).await;
        refused!(site.erase(&person, made.user_id, Won::ZERO).await, InvalidRequest, "account");
        site.skip(DAY);
        refused!(site.erase(&site.person(0).await, made.user_id, Won::ZERO).await, ResourceNotFound);
        site.erase(&person, made.user_id, Won::ZERO).await.unwrap();

        refused!(site.identify(&made.access_token).await, Unauthenticated);
        let profile = site.profile(&site.boss, made.user_id).await.unwrap();
        assert_eq!((&*profile.name, profile.email), ("", None));
        assert_eq!(site.database.number("SELECT count(*) FROM entries").await, 2);
        assert_ne!(sign_up(site, "a@example.org").await.user_id, made.user_id);
    }
}

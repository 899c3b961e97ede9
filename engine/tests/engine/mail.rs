//! The outbox, against a real SMTP server.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;
use usher_domain::{Caller, Lang, account::RosterRow, job::JobKind};
use usher_engine::Mailer;

use crate::{site::*, stand_in::StandIn};

const FROM: &str = "매표소 <tickets@example.org>";

#[derive(Debug, Deserialize)]
pub struct Message {
    to: Vec<String>,
    subject: String,
    pub text: String,
    headers: Vec<String>,
}

impl Site {
    async fn send_by(&mut self, smtp: &StandIn, password: &str) {
        let url = smtp.read("url").await.as_str().unwrap().replace("stamps", password);
        self.config.site.sends_mail = true;
        self.config.mailer = Some(Mailer::new(&url, FROM).unwrap());
        self.restart().await;
    }

    pub async fn mail_server(&mut self) -> StandIn {
        let smtp = StandIn::start("smtp");
        self.send_by(&smtp, "stamps").await;
        smtp
    }

    /// Gives every account an address, which signing each up would take a password hash for.
    pub async fn address_everyone(&self) {
        self.database.execute("UPDATE accounts SET email = id || '@example.org'").await;
        self.database.index_addresses().await;
    }

    async fn member(&self, email: &str, lang: Lang) -> Caller {
        let wanted = form(json!({"email": email, "password": "correct horse", "name": "Sample Buyer"}));
        let session = self.sign_up(&Caller { lang, ..Caller::default() }, HERE, wanted).await.unwrap();
        self.identify(&session.access_token).await.unwrap()
    }

    /// Letters that wait, and letters that fail.
    async fn backlog(&self) -> (i64, i64) {
        let backlogs = self.troubles(&self.boss).await.unwrap().backlogs;
        let letters = backlogs.iter().find(|backlog| backlog.kind == JobKind::Letter).unwrap();
        (letters.waiting, letters.failing + letters.given_up)
    }
}

pub async fn about(smtp: &StandIn, subject: &str) -> Vec<Message> {
    let all: Vec<Message> = form(smtp.read("messages").await);
    all.into_iter().filter(|message| message.subject.contains(subject)).collect()
}

fn employee(number: &str, address: &str) -> RosterRow {
    RosterRow { trainee: number.into(), name: "직원".into(), email: address.into() }
}

fn secret_in(message: &Message) -> String {
    message.text.trim().rsplit('/').next().unwrap().into()
}

on_both! {
    async fn a_ticket_shows_at_once_while_mail_is_down_and_its_receipt_follows(site) {
        let (smtp, show) = (site.mail_server().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 2 * PRICE).await;
        site.address_everyone().await;
        smtp.set(json!({"state": "stopped"})).await;
        assert_eq!(site.buy(&buyer, show.dates[0], &[1, 12]).await.tickets.len(), 2);
        for (seconds, attempts) in [(0, 1), (9, 1), (1, 2), (19, 2), (1, 3)] {
            site.pass(seconds).await;
            assert_eq!(site.troubles(&site.boss).await.unwrap().failing[0].attempts, attempts);
        }
        refused!(site.troubles(&buyer).await, Forbidden);
        smtp.set(json!({"state": "up"})).await;
        site.restart().await;
        site.pass(40).await;
        let receipts = about(&smtp, "예매 완료: 겨울 등대").await;
        assert_eq!((receipts.len(), site.backlog().await), (1, (0, 0)));
        for part in ["2027-04-10 12:00 (Asia/Seoul)", "2열 2번: 7,000원", "합계: 14,000원", "/reservations/1"] {
            assert!(receipts[0].text.contains(part), "{part}: {receipts:?}");
        }
    }

    async fn a_stalled_server_holds_up_no_sale_and_a_dead_nodes_letters_wait_for_its_lease(site) {
        let (smtp, show) = (site.mail_server().await, site.show(json!({})).await);
        let [first, second] = site.buyers(&show, PRICE).await;
        site.address_everyone().await;
        smtp.set(json!({"state": "stalled"})).await;
        site.buy(&first, show.dates[0], &[1]).await;
        let sale = async {
            smtp.until("stalled", 1).await;
            site.buy(&second, show.dates[0], &[2]).await
        };
        tokio::select! {
            _ = site.tick() => panic!("the mail server never answered"),
            receipt = sale => assert_eq!(receipt.tickets.len(), 1),
        }
        smtp.set(json!({"state": "up"})).await;
        site.pass(JobKind::Letter.lease_seconds() - 1).await;
        assert_eq!(about(&smtp, "").await.len(), 1);
        site.pass(1).await;
        assert_eq!(about(&smtp, "").await.len(), 2);
    }

    async fn everyone_refunded_by_a_cancellation_is_told_once_by_two_nodes_after_a_restart(site) {
        let show = site.show(json!({"dates": [hall(30, 40)], "queue": {"activeLimit": 1_000}})).await;
        let crowd = site.crowd(&show, 521, 2 * PRICE).await;
        let seats: Vec<[i64; 2]> = (1..=521).map(|pair| [2 * pair - 1, 2 * pair]).collect();
        let receipts = join_all(crowd.iter().zip(&seats).map(|(buyer, seats)| site.buy(buyer, show.dates[0], seats))).await;
        for ticket in &receipts[0].tickets {
            site.refund(&crowd[0], ticket.ticket_id, None).await.unwrap();
        }
        site.address_everyone().await;
        site.config.site.sends_mail = true;
        site.restart().await;
        site.cancel_date(&site.boss, show.dates[0]).await.unwrap();
        site.pass(0).await;
        assert_eq!(site.database.number("SELECT count(*) FROM tickets WHERE refund IS NULL").await, 0);

        let smtp = site.mail_server().await;
        smtp.set(json!({"state": "stopped"})).await;
        site.pass(0).await;
        assert_eq!(site.backlog().await.0, 501, "one step of the group, and a letter for the rest");
        smtp.set(json!({"state": "up"})).await;
        site.restart().await;
        let other = site.node().await;
        site.skip(10);
        tokio::try_join!(site.tick(), other.tick()).unwrap();
        let told: Vec<String> = about(&smtp, "공연 취소").await.into_iter().flat_map(|message| message.to).collect();
        let holders = crowd[1..].iter().map(|buyer| format!("{}@example.org", buyer.account().unwrap()));
        assert_eq!((told.len(), told.into_iter().collect::<BTreeSet<_>>()), (520, holders.collect()));
        other.close().await;
    }

    async fn mailed_links_work_and_come_in_the_readers_language(site) {
        let smtp = site.mail_server().await;
        site.member("one@example.org", Lang::Korean).await;
        let reader = site.member("two@example.org", Lang::Japanese).await;
        site.request_reset(HERE, "ONE@example.org".into()).await.unwrap();
        site.pass(0).await;
        site.verify_email(HERE, secret_in(&about(&smtp, "Confirm your e-mail").await[0])).await.unwrap();
        assert!(site.profile(&reader, reader.account().unwrap()).await.unwrap().verified);
        let reset = about(&smtp, "비밀번호 설정").await;
        assert_eq!(reset[0].to, ["one@example.org"]);
        site.reset_password(HERE, secret_in(&reset[0]), "another horse").await.unwrap();
    }

    async fn employees_hear_of_an_invitation_a_place_a_move_and_a_calling_off(site) {
        let (smtp, lecture) = (site.mail_server().await, site.talk(1, json!({})).await);
        let row = |number: &str| employee(number, &format!("{number}@example.org"));
        site.import_employees(&site.boss, vec![row("a"), row("b"), row("c")]).await.unwrap();
        for number in ["a", "b", "c"] {
            site.join_waitlist(&site.boss, lecture, number.into()).await.unwrap();
        }
        site.cancel_application(&site.boss, lecture, "a".into()).await.unwrap();
        site.edit_lecture(&site.boss, lecture, form(json!({"releasedAt": at(3 * DAY)})), site.zone()).await.unwrap();
        site.call_off_lecture(&site.boss, lecture).await.unwrap();
        site.pass(0).await;
        let invitations = about(&smtp, "강연 신청 초대 / Your invitation").await;
        assert_eq!(invitations.len(), 3);
        site.invitation(&secret_in(&invitations[0])).await.unwrap();
        assert_eq!(about(&smtp, "You have a place").await[0].to, ["b@example.org"]);
        assert!(about(&smtp, "New time").await[1].text.contains("2027-03-04 12:00"));
        assert_eq!(about(&smtp, "Called off").await.len(), 2);
    }

    async fn a_moved_date_is_told_and_its_name_stays_text_in_the_subject(site) {
        let name = "Gala\r\nBcc: extra@example.org\r\n\r\n.\r\n<b>밤</b> =?utf-8?B?SGk=?=";
        let (smtp, show) = (site.mail_server().await, site.show(json!({"name": name})).await);
        let [early, late] = site.buyers(&show, PRICE).await;
        site.address_everyone().await;
        site.buy(&early, show.dates[0], &[1]).await;
        site.edit_date(&site.boss, show.dates[0], form(json!({"startsAt": at(41 * DAY)}))).await.unwrap();
        site.skip(1);
        site.buy(&late, show.dates[0], &[2]).await;
        site.pass(0).await;
        let [moved] = &about(&smtp, "공연 일정 변경").await[..] else { panic!("only the earlier buyer is told") };
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        assert_eq!(words(&moved.subject.replace('\u{2060}', "")), words(&format!("공연 일정 변경: {name}")));
        assert!(moved.to.len() == 1 && !moved.headers.contains(&"bcc".into()), "{moved:?}");
        assert!(moved.text.contains("2027-04-11 12:00"), "{moved:?}");
    }

    async fn a_new_venue_or_room_is_told_and_a_new_price_or_speaker_is_not(site) {
        let (smtp, show, lecture) = (site.mail_server().await, site.show(json!({})).await, site.talk(1, json!({})).await);
        let [buyer] = site.buyers(&show, PRICE).await;
        site.address_everyone().await;
        site.buy(&buyer, show.dates[0], &[1]).await;
        site.import_employees(&site.boss, vec![employee("a", "a@example.org")]).await.unwrap();
        site.apply_for(&site.boss, lecture, "a".into()).await.unwrap();
        for (date, talk) in [(json!({"price": 1}), json!({"trainer": "Io"})), (json!({"venue": "새 극장"}), json!({"location": "5층"}))] {
            site.edit_date(&site.boss, show.dates[0], form(date)).await.unwrap();
            site.edit_lecture(&site.boss, lecture, form(talk), site.zone()).await.unwrap();
        }
        site.pass(0).await;
        for (subject, part) in [("공연 장소 변경", "새 극장".to_owned()), ("New time or place", format!("/lectures/{lecture}\n"))] {
            let [letter] = &about(&smtp, subject).await[..] else { panic!("{subject} is sent once") };
            assert!(letter.text.replace('\r', "").contains(&part), "{letter:?}");
        }
    }

    async fn an_invitation_that_bounced_is_not_sent_again_to_the_corrected_address(site) {
        let smtp = site.mail_server().await;
        for address in ["nobody@example.org", "somebody@example.org"] {
            site.import_employees(&site.boss, vec![employee("a", address)]).await.unwrap();
            site.pass(0).await;
        }
        assert_eq!(site.troubles(&site.boss).await.unwrap().failing[0].address, None);
        site.retry_jobs(&site.boss).await.unwrap();
        site.pass(0).await;
        let [letter] = &about(&smtp, "").await[..] else { panic!("only the live link is sent") };
        site.invitation(&secret_in(letter)).await.unwrap();
        assert_eq!(site.backlog().await, (0, 0));
    }

    async fn a_refused_address_is_given_up_at_once_and_a_wrong_password_only_after_days(site) {
        let smtp = site.mail_server().await;
        let person = site.member("nobody@example.org", Lang::English).await;
        site.pass(0).await;
        assert_eq!(site.backlog().await, (0, 1));
        site.send_by(&smtp, "wrong").await;
        site.member("somebody@example.org", Lang::English).await;
        site.pass(0).await;
        assert_eq!(site.backlog().await, (1, 2));
        site.pass(3 * DAY).await;
        assert_eq!(site.backlog().await, (0, 2));

        site.send_by(&smtp, "stamps").await;
        refused!(site.retry_jobs(&person).await, Forbidden);
        site.retry_jobs(&site.boss).await.unwrap();
        site.pass(0).await;
        assert_eq!(about(&smtp, "").await[0].to, ["somebody@example.org"]);
        assert!(site.troubles(&site.boss).await.unwrap().failing[0].error.contains("No such mailbox"));
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 1, "the alarm counts what was given up");
        site.pass(27 * DAY).await;
        assert_eq!(site.backlog().await, (0, 0));
    }
}

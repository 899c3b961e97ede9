//! An e-mail address is one address however it is written, also in what the first release stored.

use serde_json::json;
use usher_domain::{AccountId, Caller, Won, input};
use usher_engine::{Mailer, Outcome};

use crate::{site::*, stand_in::StandIn};

const PASTED: &str = "\u{202A}Io\u{200B}@example.org\u{202C}";

impl Site {
    async fn register(&self, email: &str, password: &str) -> Outcome<AccountId> {
        let details = form(json!({"email": email, "password": password, "name": "Io"}));
        Ok(self.sign_up(&Caller::default(), HERE, details).await?.user_id)
    }

    async fn signed_in(&self, email: &str, password: &str) -> Outcome<AccountId> {
        Ok(self.sign_in(HERE, form(json!({"email": email, "password": password}))).await?.user_id)
    }

    /// A site upgraded from format 1, with an account for each spelling, oldest first, and an employee for the first.
    /// Each account's password is "password" and its index.
    async fn upgraded<const N: usize>(&self, spellings: [&str; N]) -> (Site, [AccountId; N]) {
        let old = if self.database.is_sqlite() { Database::sqlite() } else { Database::postgres().await };
        old.format_1().await;
        let mut ids = Vec::new();
        for (index, email) in spellings.into_iter().enumerate() {
            self.skip(1);
            let id = self.register(&format!("{index}@example.org"), &format!("password {index}")).await.unwrap();
            let hash = sqlx::query_scalar("SELECT password FROM accounts WHERE id = $1").bind(id.to_string());
            let hash: String = hash.fetch_one(&mut self.database.connect().await).await.unwrap();
            old.execute(&format!(
                "INSERT INTO accounts VALUES ('{id}', 'Io', '{email}', '{hash}', NULL, NULL, 'MEMBER', 0, 'ENGLISH', 0, 0);
                 INSERT INTO handles VALUES ('email:{email}', '{id}'); INSERT INTO wallets VALUES ('{id}', 0, 0)"
            ))
            .await;
            ids.push(id);
        }
        old.execute(&format!("INSERT INTO employees VALUES ('7', 'Io', '{}', NULL, 1, 1)", spellings[0])).await;
        (Site::on(old).await, ids.try_into().unwrap())
    }
}

on_both! {
    async fn an_address_that_was_pasted_is_the_one_that_is_typed(site) {
        let id = site.register(PASTED, "password").await.unwrap();
        assert_eq!(site.profile(&site.boss, id).await.unwrap().email.as_deref(), Some("io@example.org"));
        for spelling in ["io@example.org", "ｉｏ＠example.org", PASTED] {
            assert_eq!(site.signed_in(spelling, "password").await.unwrap(), id);
            refused!(site.register(spelling, "password").await, EmailTaken);
            assert_eq!(site.search_people(&site.boss, spelling).await.unwrap()[0].user_id, id);
            site.reset_link(&site.boss, spelling.into()).await.unwrap();
        }
        let roster = site.import_roster(&site.boss, format!("id,name,email\n7,Io,{PASTED}").into(), false).await;
        assert_eq!(roster.unwrap().employees[0].email.as_deref(), Some("io@example.org"));
        assert_eq!(site.employees(&site.boss, PASTED, "", 9).await.unwrap().len(), 1);
    }

    async fn the_upgrade_mends_stored_addresses_and_keeps_one_that_it_cannot(site) {
        let (old, [mended, kept]) = site.upgraded([&PASTED.to_lowercase(), "\u{200B}@example.org"]).await;
        old.run(async |site| {
            assert_eq!(site.signed_in("io@example.org", "password 0").await.unwrap(), mended);
            assert_eq!(site.signed_in("\u{200B}@example.org", "password 1").await.unwrap(), kept);
            let employee = site.employees(&site.boss, "", "", 1).await.unwrap().remove(0);
            assert_eq!(employee.email.as_deref(), Some("io@example.org"));
            site.erase(&site.boss, mended, Won::ZERO).await.unwrap();
            site.erase(&site.boss, kept, Won::ZERO).await.unwrap();
            assert_eq!(site.database.number("SELECT count(*) FROM handles").await, 0);
        })
        .await;
    }

    async fn stored_accounts_that_share_an_address_all_stay_usable(site) {
        let spellings = ["io\u{200B}@example.org", "io@example.org", "\u{202A}io@example.org"];
        let (mut old, ids) = site.upgraded(spellings).await;
        let smtp = StandIn::start("smtp");
        old.config.site.sends_mail = true;
        old.config.mailer = Some(Mailer::new(smtp.read("url").await.as_str().unwrap(), "tickets@example.org").unwrap());
        old.restart().await;
        old.run(async |site| {
            for (index, id) in ids.into_iter().enumerate() {
                assert_eq!(site.signed_in("io@example.org", &format!("password {index}")).await.unwrap(), id);
                let link = site.reset_link(&site.boss, spellings[index].into()).await.unwrap();
                let owner = site.reset_address(link.rsplit('/').next().unwrap()).await.unwrap();
                assert_eq!(owner.as_deref(), Some(spellings[index]), "an organiser's link is for that very account");
            }
            refused!(site.signed_in("io@example.org", "password 3").await, Unauthenticated);

            site.request_reset(HERE, "io@example.org".into()).await.unwrap();
            site.pass(0).await;
            let letters = smtp.read("messages").await;
            let readers: Vec<_> = letters.as_array().unwrap().iter().map(|letter| &letter["to"][0]).collect();
            assert_eq!(readers, ["io@example.org"; 3]);

            let [heir, owner, third] = ids;
            site.erase(&site.boss, third, Won::ZERO).await.unwrap();
            assert_eq!(site.signed_in("io@example.org", "password 1").await.unwrap(), owner);
            site.erase(&site.boss, owner, Won::ZERO).await.unwrap();
            assert_eq!(site.signed_in("io@example.org", "password 0").await.unwrap(), heir);
            refused!(site.register("io@example.org", "password").await, EmailTaken);
            assert_eq!(site.database.number("SELECT count(*) FROM handles").await, 1);
        })
        .await;
    }
}

#[test]
fn every_spelling_of_an_address_gives_the_same_text() {
    for (address, spellings) in [
        (
            "io@example.org",
            &[
                " IO@Example.org\u{A0}",
                "\u{FEFF} io@exam\u{AD}ple.org\u{3164}\u{200E}",
                "ｉｏ＠ｅｘａｍｐｌｅ。ｏｒｇ",
                "mailto:io@example.org",
                "\"Marsh, Io\" <io@example.org>;",
                "io@example.org<mailto:io@example.org>",
            ][..],
        ),
        ("fió@example.org", &["\u{FB01}o\u{301}@example.org"]),
        ("io@xn--bcher-kva.example", &["io@BÜCHER.example", "io@bu\u{308}cher.example"]),
    ] {
        for spelling in spellings.iter().chain([&address]) {
            assert_eq!(input::email(spelling).as_deref(), Ok(address), "{spelling:?}");
        }
    }
}

#[test]
fn what_is_not_one_address_is_refused() {
    for text in [
        "\u{200B}",
        "\u{200B}@example.org",
        "io\u{A0}marsh@example.org",
        "io＠lu@example.org",
        "io@example.org, lu@example.org",
        "io@example.org, Lu <lu@example.org>",
        "Io\r\nBcc: <io@example.org>",
        "io@exa\u{FFFD}mple.org",
    ] {
        assert!(input::email(text).is_err(), "{text:?}");
    }
}

proptest::proptest! {
    #[test]
    fn a_stored_address_is_its_own_spelling(user in "[a-zA-ZÀ-ͯΑ-ωᄀ-ᇿ\u{200B}-\u{200F}ﬀ-ﬆＡ-ｚ]{1,6}", host in "[a-zÀ-ÿΑ-ω가-힣。]{1,6}") {
        if let Ok(address) = input::email(&format!("{user}@{host}")) {
            proptest::prop_assert_eq!(input::email(&address), Ok(address));
        }
    }
}

//! Finding people, orders, guests and employees.

use futures_util::future::join_all;
use serde_json::{Value, json};
use sqlx::Executor;
use usher_domain::{AccountId, Caller, DateId, PageQuery, Won, search::account_terms, ticket::Receipt};

use crate::site::*;

impl Database {
    /// Mends the index after a test has changed addresses by SQL.
    pub async fn index_addresses(&self) {
        let accounts = sqlx::query_as("SELECT id, name, email, external_id FROM accounts");
        let accounts: Vec<(String, String, Option<String>, Option<String>)> =
            accounts.fetch_all(&mut self.connect().await).await.unwrap();
        let mut sql = String::from(
            "BEGIN; DELETE FROM search_texts WHERE scope = 'HANDLE'; DELETE FROM search_terms WHERE scope = 'HANDLE';",
        );
        for (id, name, email, external_id) in accounts {
            let terms = &account_terms(&name, email.as_deref(), external_id.as_deref())[1];
            sql += &format!("INSERT INTO search_texts VALUES ('HANDLE', '{id}', '{}');", terms.joined());
            sql.extend(
                terms.iter().map(|term| format!("INSERT INTO search_terms VALUES ('HANDLE', '{term}', '{id}');")),
            );
        }
        self.execute(&(sql + "COMMIT")).await;
    }
}

async fn import(site: &Site, accounts: Vec<Value>) -> Vec<AccountId> {
    let mut ids = Vec::new();
    for accounts in accounts.chunks(1_000) {
        site.skip(1);
        let made = site.import_accounts(&site.boss, form(json!({"accounts": accounts}))).await.unwrap();
        ids.extend(made.iter().map(|account| account.user_id));
    }
    ids
}

async fn sign_up(site: &Site, name: &str, email: &str) -> AccountId {
    let details = form(json!({"email": email, "password": "8 chars!", "name": name}));
    site.sign_up(&Caller::default(), HERE, details).await.unwrap().user_id
}

async fn give(site: &Site, date: DateId, guest: AccountId, seats: impl IntoIterator<Item = usize>) -> Receipt {
    let seats: Vec<usize> = seats.into_iter().collect();
    site.give_seats(&site.boss, date, form(json!({"userId": guest, "seatNumbers": seats}))).await.unwrap()
}

async fn seats_found(site: &Site, date: DateId, typed: &str) -> Vec<u32> {
    site.find_at_door(&site.boss, date, typed).await.unwrap().iter().map(|guest| guest.ticket.seat.0).collect()
}

async fn people_found(site: &Site, typed: &str) -> Vec<AccountId> {
    site.search_people(&site.boss, typed).await.unwrap().iter().map(|person| person.user_id).collect()
}

/// From every page.
async fn buyers_found(site: &Site, typed: &str) -> Vec<AccountId> {
    let (mut buyers, mut query) = (Vec::new(), PageQuery::of(100));
    loop {
        let page = site.search_orders(&site.boss, typed, query).await.unwrap();
        buyers.extend(page.contents.iter().map(|sold| sold.order.user_id));
        if !page.has_next {
            return buyers;
        }
        query.last_key = page.last_key;
    }
}

async fn index_rows(site: &Site) -> i64 {
    site.database.number("SELECT (SELECT count(*) FROM search_texts) + (SELECT count(*) FROM search_terms)").await
}

on_both! {
    async fn every_search_goes_by_the_start_of_any_word_however_it_is_spelled(site) {
        let (date, name) = (site.show(json!({})).await.dates[0], r"Élodie Жук-Straße (홍길동) [a*b?] ^$.|+{2}\d");
        let guest = import(site, vec![json!({"externalId": "x", "name": name, "traineeId": "7"})]).await[0];
        give(site, date, guest, [1]).await;
        let long = "Ж".repeat(60_000);
        let found = [
            name, "éLODIE", "Elodie", "жУК-STRAßE", "strasse", "길동)", "동", "홍 길동", "élodieжук", "Жук Straße", "é’lo-die",
            "[A*", "b?]",
        ];
        let not_found = ["lodie", "É*e", "%", "_", "[жx]", "É.odie", "호", "' OR 1=1 --", "e\0x", &long];
        for (typed, count) in found.map(|typed| (typed, 1)).into_iter().chain(not_found.map(|typed| (typed, 0))) {
            let counts = [
                people_found(site, typed).await.len(),
                buyers_found(site, typed).await.len(),
                seats_found(site, date, typed).await.len(),
                site.employees(&site.boss, typed, "", 10).await.unwrap().len(),
            ];
            assert_eq!(counts, [count; 4], "{typed:.50}");
        }
    }

    async fn orders_are_found_by_code_or_part_of_an_address_and_holds_are_not(site) {
        let show = site.show(json!({})).await;
        let guest = sign_up(site, "Ann Lee", "ann.harbour77@example.org").await;
        let receipt = give(site, show.dates[0], guest, [1]).await;
        let [holder] = site.buyers(&show, PRICE).await;
        site.take(&holder, show.dates[0], &[2]).await.unwrap();
        for typed in [&*receipt.tickets[0].code, "", "harb", "77@", "@example.org", "Ann.Harbour77@example.org"] {
            assert_eq!(buyers_found(site, typed).await, [guest], "{typed}");
        }
        assert_eq!(buyers_found(site, &holder.known().unwrap().name).await, []);
    }

    async fn common_words_give_the_same_rows_in_the_same_order_as_rare_ones(site) {
        let sections = ["A", "B"].map(|name| json!({"name": name, "rows": 37, "seatsPerRow": 50, "price": PRICE}));
        let large = json!({"startsAt": at(39 * DAY), "venue": "Harbour Hall", "sections": sections});
        let show = site.show(json!({"dates": [large, hall(1, 5)]})).await;
        // The Kims have more terms than a first look at the index takes in, and behind more Parks than a first walk passes.
        let name = |number: usize| if number < 1_100 { "Kim Kim Kim Kim Kim" } else { "Park Park" };
        let person = |number: usize| json!({"externalId": format!("p{number}"), "name": name(number)});
        let mut people = import(site, (0..1_100).map(person).collect()).await;
        people.extend(import(site, (1_100..3_700).map(person).collect()).await);
        let mut orders = Vec::new();
        for step in Vec::from_iter(people.iter().enumerate()).chunks(500) {
            let gifts = step.iter().map(|&(number, &guest)| give(site, show.dates[0], guest, [3_700 - number]));
            orders.extend(join_all(gifts).await.iter().map(|receipt| receipt.reservation_id));
        }
        assert!(orders.is_sorted());

        for (typed, named, first_seat) in [("kim", &people[..1_100], 2_601), ("park", &people[1_100..], 1)] {
            let mut newest: Vec<AccountId> = named.iter().rev().copied().collect();
            assert_eq!(buyers_found(site, typed).await, newest, "{typed}");
            newest.sort_by(|one, other| other.cmp(one));
            assert_eq!(people_found(site, typed).await, newest[..50], "{typed}");
            assert_eq!(seats_found(site, show.dates[0], typed).await, Vec::from_iter(first_seat..first_seat + 20), "{typed}");
        }
        give(site, show.dates[1], people[0], [3]).await;
        assert_eq!(seats_found(site, show.dates[1], "kim").await, [3]);
        assert_eq!(people_found(site, "p1").await[0], people[1], "a whole external id comes first");
    }

    async fn the_index_follows_a_new_name_and_keeps_nothing_of_an_erased_person(site) {
        let named = |name: &str| vec![json!({"externalId": "site-9", "name": name})];
        let person = import(site, named("Ann Lee")).await[0];
        import(site, named("Ann Park")).await;
        for (typed, count) in [("ann", 1), ("park", 1), ("site9", 1), ("lee", 0)] {
            assert_eq!(people_found(site, typed).await.len(), count, "{typed}");
        }
        let member = sign_up(site, "홍길동", "gildong@example.org").await;
        for account in [person, member] {
            assert!(index_rows(site).await > 0);
            site.erase(&site.boss, account, Won::ZERO).await.unwrap();
        }
        assert_eq!(index_rows(site).await, 0);

        let employee = import(site, vec![json!({"externalId": "e", "name": "Ann Lee", "traineeId": "E00417"})]).await[0];
        assert_eq!(site.employees(&site.boss, "417", "", 9).await.unwrap().len(), 1);
        assert_eq!(site.employees(&site.boss, "417", "E00417", 9).await.unwrap().len(), 0);
        site.erase(&site.boss, employee, Won::ZERO).await.unwrap();
        assert_eq!(site.database.number("SELECT count(*) FROM search_texts WHERE terms LIKE '%lee%'").await, 0);
    }

    async fn the_sixth_of_six_namesakes_is_found_by_booking_number_or_address(site) {
        let show = site.show(json!({"dates": [date(40), date(41)]})).await;
        let (date, mut last) = (show.dates[0], None);
        for number in 0..6 {
            let guest = sign_up(site, "김민준", &format!("minjun{number}@example.org")).await;
            last = Some((guest, give(site, date, guest, number * 4 + 1..=number * 4 + 4).await));
        }
        let (guest, Receipt { reservation_id: booking, tickets, .. }) = last.unwrap();
        assert_eq!(seats_found(site, date, "김민준").await, Vec::from_iter(1..=20));
        site.refund(&site.boss, tickets[3].ticket_id, None).await.unwrap();
        for typed in [format!("{booking}"), format!("#{booking}"), format!("주문 {booking}"), " MinJun5@example.org".into()] {
            assert_eq!(seats_found(site, date, &typed).await, [21, 22, 23], "{typed}");
            assert_eq!(seats_found(site, show.dates[1], &typed).await, [0; 0], "{typed}");
        }
        assert_eq!(seats_found(site, date, "minjun5@ex").await, [0; 0], "an address cannot be guessed letter by letter");

        let party = give(site, date, guest, 25..=49).await.reservation_id;
        assert_eq!(seats_found(site, date, &format!("#{party}")).await.len(), 25);
        let numbered = import(site, vec![json!({"externalId": booking.to_string()})]).await[0];
        give(site, date, numbered, [50]).await;
        assert_eq!(seats_found(site, date, &booking.to_string()).await, [21, 22, 23, 50]);
    }

    async fn the_audit_names_damage_to_the_index(site) {
        import(site, vec![json!({"externalId": "x", "name": "Ann Lee", "traineeId": "7"})]).await;
        let rename = |table: &str, name: &str| format!("UPDATE {table} SET name = '{name}'");
        let cases: [(String, String, &str); 5] = [
            (rename("accounts", "Ann"), rename("accounts", "Ann Lee"), "in accounts"),
            (rename("employees", "Ann"), rename("employees", "Ann Lee"), "in employees"),
            ("INSERT INTO search_texts VALUES ('EMPLOYEE', '8', ' bo')".into(), "DELETE FROM search_texts WHERE owner = '8'".into(), "has nobody"),
            ("UPDATE search_terms SET term = 'le' WHERE term = 'lee'".into(), "UPDATE search_terms SET term = 'lee' WHERE term = 'le'".into(), "is not among"),
            ("DELETE FROM search_terms WHERE term = 'lee'".into(), "INSERT INTO search_terms SELECT 'NAME', 'lee', id FROM accounts".into(), "lacks a row"),
        ];
        for (damage, repair, expected) in cases {
            site.database.execute(&damage).await;
            let found = site.database.violations().await;
            assert!(found.iter().any(|violation| violation.contains(expected)), "{damage}: {found:?}");
            site.database.execute(&repair).await;
        }
    }
}

#[tokio::test]
async fn people_stored_in_format_1_are_found() {
    for database in [Database::sqlite(), Database::postgres().await] {
        database.format_1().await;
        // More than one step of the upgrade takes.
        let accounts = "WITH RECURSIVE numbers (n) AS (SELECT 10000 UNION ALL SELECT n + 1 FROM numbers WHERE n < 15000)
            INSERT INTO accounts SELECT '00000000-0000-7000-8000-0000000' || n, '홍길동 ' || n, 'u' || n || '@example.org',
            NULL, NULL, NULL, 'MEMBER', 1, 'KOREAN', 0, 0 FROM numbers";
        database.execute(accounts).await;
        database.execute("INSERT INTO employees VALUES ('007', 'Émile Zo', 'ez@example.org', NULL, 1, 0)").await;
        let check = async |site: &mut Site| {
            for (typed, count) in [("길동", 50), ("동 10000", 1), ("u15000", 1), ("emile", 0)] {
                assert_eq!(people_found(site, typed).await.len(), count, "{typed}");
            }
            assert_eq!(site.employees(&site.boss, "emile", "", 9).await.unwrap().len(), 1);
        };
        Site::on(database).await.run(check).await;
    }
}

#[tokio::test]
async fn an_address_finds_each_stored_account_that_shares_it() {
    let database = Database::sqlite();
    database.format_1().await;
    for (number, email) in [(1, "io@example.org"), (2, "i\u{200B}o@example.org")] {
        let id = format!("00000000-0000-7000-8000-00000000000{number}");
        let rows = format!(
            "INSERT INTO accounts VALUES ('{id}', 'Io', '{email}', NULL, NULL, NULL, 'MEMBER', 0, 'ENGLISH', 0, 0);
             INSERT INTO handles VALUES ('email:{email}', '{id}'); INSERT INTO wallets VALUES ('{id}', 0, 0)"
        );
        database.execute(&rows).await;
    }
    let check = async |site: &mut Site| {
        let (date, sharers) = (site.show(json!({})).await.dates[0], people_found(site, "io@example.org").await);
        for (seat, &sharer) in (1..).zip(&sharers) {
            give(site, date, sharer, [seat]).await;
        }
        assert_eq!(seats_found(site, date, "io@example.org").await, [1, 2]);
        assert_eq!(buyers_found(site, "io@example.org").await.len(), 2);
    };
    Site::on(database).await.run(check).await;
}

/// Only PostgreSQL lets a test make a read wait.
#[tokio::test]
async fn the_door_and_buyers_are_served_while_the_console_is_stuck() {
    let check = async |site: &mut Site| {
        let date = site.show(json!({})).await.dates[0];
        let (employee, guest) = (site.employee("7").await, sign_up(site, "Ann Lee", "ann@example.org").await);
        give(site, date, guest, [1]).await;
        let mut blocker = site.database.connect().await;
        blocker.execute("BEGIN; LOCK TABLE reservations").await.unwrap();

        let console = join_all((0..8).map(|_| site.search_orders(&site.boss, "ann", PageQuery::default())));
        let others = async {
            let waiting =
                "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = CAST('reservations' AS regclass)";
            while site.database.number(waiting).await < 2 {}
            assert_eq!(seats_found(site, date, "lee").await, [1]);
            assert_eq!(site.turnout(&site.boss, date).await.unwrap(), (0, 1));
            site.applications_of(&employee, "7", false, PageQuery::default()).await.unwrap();
            blocker.execute("COMMIT").await.unwrap();
        };
        let (searches, ()) = tokio::join!(console, others);
        assert!(searches.iter().flatten().any(|page| page.contents.len() == 1));
    };
    Site::on(Database::postgres().await).await.run(check).await;
}

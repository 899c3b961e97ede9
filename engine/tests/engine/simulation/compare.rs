//! What the nodes show and the database holds, against the model. In each assertion the engine is on the left.

use futures_util::future::join_all;
use usher_domain::{
    Caller, CardPaymentId, ConcertId, DateId, Identity, LectureId, PageQuery, Principal, ReservationId, Role, SessionId,
};
use usher_engine::Engine;

use super::{
    run::Run,
    send::{address, id, index, spelling},
};

impl Run<'_> {
    /// The views of every node.
    pub async fn compare_shown(&self) {
        self.catch_up().await;
        for node in &self.nodes {
            self.compare_lines(node).await;
            self.compare_seats(node).await;
            self.compare_lectures(node);
        }
    }

    pub async fn compare_stored(&self) {
        self.compare_accounts().await;
        self.compare_credentials().await;
        self.compare_orders().await;
        self.compare_applicants().await;
        self.compare_cards().await;
        let english = "(SELECT count(*) FROM accounts WHERE lang = 'ENGLISH')";
        let counts = sqlx::query_as(sqlx::AssertSqlSafe(format!(
            "SELECT count(*), count(due_at), {english} FROM jobs WHERE kind = 'LETTER'"
        )));
        let (letters, due, english): (i64, i64, i64) = counts.fetch_one(&self.client.database).await.unwrap();
        let model = &self.model;
        assert_eq!(letters as usize, model.letters.len(), "letters");
        assert_eq!(due as usize, model.letters.iter().filter(|letter| !letter.given_up).count(), "letters due");
        assert_eq!(english as usize, model.accounts.iter().filter(|account| account.english).count(), "languages");
    }

    /// A caller for each account, whether or not it has a session.
    fn owners(&self) -> Vec<Caller> {
        let owner = |account| {
            let principal = Principal::Account(self.client.account(account), SessionId(0));
            Identity { principal, name: "".into(), role: Role::Member, trainee: None, verified: false }.into()
        };
        (0..self.model.accounts.len()).map(owner).collect()
    }

    async fn compare_lines(&self, node: &Engine) {
        for (number, concert) in self.model.concerts.iter().enumerate() {
            let key = ConcertId(id(number));
            for (account, owner) in self.owners().iter().enumerate() {
                let told = node.known_standing(owner, key).map(|told| told.position.map(|place| place as usize));
                assert_eq!(told, concert.place(account, self.model.now), "place of {account} at concert {number}");
            }
            assert_eq!(node.live(&self.site.boss, key).await.unwrap().revenue.0, concert.revenue, "revenue");
        }
    }

    async fn compare_seats(&self, node: &Engine) {
        let (boss, model) = (&self.site.boss, &self.model);
        for concert in 0..model.concerts.len() {
            for row in node.concert(boss, ConcertId(id(concert))).await.unwrap().dates {
                let date = index(row.date_id.0) as usize;
                let taken = node.taken_seats(boss, DateId(id(date))).await.unwrap();
                let taken: Vec<i64> = taken.iter().map(|(seat, _)| seat.0.into()).collect();
                assert_eq!(taken, model.taken(date), "taken seats of date {date}");
                let free = model.dates[date].prices().len() - taken.len();
                assert_eq!(row.available_seat_count as usize, free, "free seats of date {date}");
                assert_eq!(row.open, model.dates[date].is_open(model.now), "whether date {date} is open");
            }
        }
    }

    fn compare_lectures(&self, node: &Engine) {
        let (boss, mut listed) = (&self.site.boss, Vec::new());
        for (number, lecture) in self.model.lectures.iter().enumerate().rev() {
            let key = LectureId(id(number));
            let waitlist: Vec<usize> =
                node.waitlist(boss, key).unwrap().iter().map(|one| one.parse().unwrap()).collect();
            assert_eq!(waitlist, lecture.waitlist, "waitlist of lecture {number}");
            listed.extend(lecture.listing(self.model.now).map(|score| (key, score as u32)));
        }
        let page = node.listed_lectures(boss, PageQuery::of(100)).unwrap().contents;
        let keys: Vec<LectureId> = listed.iter().map(|&(key, _)| key).collect();
        assert_eq!(page.iter().map(|lecture| lecture.id).collect::<Vec<_>>(), keys, "listed lectures");
        listed.retain(|&(_, score)| score > 0);
        listed.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        let ranking: Vec<_> = node.ranking(boss).unwrap().iter().map(|(lecture, score)| (lecture.id, *score)).collect();
        assert_eq!(ranking, listed, "ranking");
    }

    async fn compare_accounts(&self) {
        let accounts = self.model.accounts.iter().enumerate();
        join_all(accounts.map(async |(number, account)| {
            let found = self.nodes[0].profile(&self.site.boss, self.client.account(number)).await.unwrap();
            assert_eq!(found.balance.0, account.wallet.balance(), "balance of {number}");
            assert_eq!(found.email.as_deref(), account.email.map(address).as_deref(), "address of {number}");
            assert_eq!(found.verified, account.verified, "whether {number} is verified");
        }))
        .await;
    }

    /// On every node, since each caches them.
    async fn compare_credentials(&self) {
        let pairs = self.nodes.iter().flat_map(|node| (0..self.model.credentials.len()).map(move |one| (node, one)));
        join_all(pairs.map(async |(node, credential)| {
            let found =
                node.identify(&self.client.credential(credential)).await.ok().and_then(|caller| caller.identity);
            let found =
                found.map(|who| (format!("{:?}", who.role), who.trainee.as_ref().map(|one| one.parse().unwrap())));
            let expected = self.model.identify(credential, 0).ok().map(|who| (format!("{:?}", who.role), who.number));
            assert_eq!(found, expected, "role and employee number of credential {credential}");
        }))
        .await;
    }

    async fn compare_orders(&self) {
        let model = &self.model;
        join_all(model.orders.iter().enumerate().map(async |(number, order)| {
            let found = self.nodes[0].order(&self.site.boss, ReservationId(id(number))).await.unwrap();
            assert_eq!(spelling(found.state), model.state(number), "state of order {number}");
            assert_eq!((found.user_id, found.tickets.len()), (self.client.account(order.account), order.tickets.len()));
            for (row, &ticket) in found.tickets.iter().zip(&order.tickets) {
                assert_eq!(row.refundable.map(|won| won.0), model.refundable(ticket), "refund for ticket {ticket}");
                assert_eq!(row.checked_in_at.is_some(), model.tickets[ticket].used, "whether ticket {ticket} is used");
            }
        }))
        .await;
    }

    async fn compare_applicants(&self) {
        for (number, lecture) in self.model.lectures.iter().enumerate() {
            let found = self.nodes[0].applicants(&self.site.boss, LectureId(id(number))).await.unwrap();
            let found: Vec<usize> = found.iter().map(|(application, _)| application.trainee.parse().unwrap()).collect();
            let expected: Vec<usize> = lecture.enrolled.iter().map(|&(employee, _)| employee).collect();
            assert_eq!(found, expected, "applicants of lecture {number}");
        }
    }

    /// In any order, since those of one step are begun together.
    async fn compare_returns(&self) {
        let stored = sqlx::query_as("SELECT payment, amount, reason, state FROM card_returns");
        let stored: Vec<(i64, i64, String, String)> = stored.fetch_all(&self.client.database).await.unwrap();
        let mut stored: Vec<String> = stored.iter().map(|row| format!("{row:?}").replace(['"', '_'], "")).collect();
        let expected =
            self.model.returns.iter().map(|back| (id(back.payment), back.amount, back.reason, back.progress));
        let mut expected: Vec<String> = expected.map(|row| format!("{row:?}").to_uppercase()).collect();
        stored.sort();
        expected.sort();
        assert_eq!(stored, expected, "card returns");
    }

    async fn compare_cards(&self) {
        let Some(toss) = &self.toss else { return };
        let held = toss.held().await;
        self.compare_returns().await;
        join_all(self.model.payments.iter().enumerate().map(async |(number, payment)| {
            let found = self.nodes[0].card_payment(&self.site.boss, CardPaymentId(id(number))).await.unwrap();
            let (state, expected) = (format!("{:?}", found.state), format!("{:?}", payment.state));
            assert_eq!((state, found.amount.0), (expected, payment.amount), "card payment {number}");
            assert_eq!(held[&*found.reference], self.model.at_gateway(number), "what the gateway holds of {number}");
        }))
        .await;
        let wallets = sqlx::query_as("SELECT account, card FROM wallets").fetch_all(&self.client.database);
        let wallets: Vec<(String, i64)> = wallets.await.unwrap();
        for (account, card) in wallets {
            let number = self.client.number_of(account.parse().unwrap());
            assert_eq!(card, self.model.accounts[number].wallet.card, "card money of {number}");
        }
    }
}

//! Vouchers: made in bulk, used once, and hard to guess.

use futures_util::future::join_all;
use serde_json::json;
use usher_domain::{
    Caller, Code, PageQuery, Won,
    funding::{IssuedVouchers, Redeemed},
};
use usher_engine::Outcome;

use crate::site::*;

impl Site {
    pub async fn vouchers(&self, count: usize, amount: i64) -> IssuedVouchers {
        self.issue_vouchers(&self.boss, form(json!({"label": "Raffle", "amount": amount, "count": count})))
            .await
            .unwrap()
    }

    pub async fn cash(&self, person: &Caller, code: &str) -> Outcome<Redeemed> {
        Ok(self.redeem(person, HERE, form(json!({"code": code}))).await?.value)
    }
}

on_both! {
    async fn a_voucher_is_credited_once_however_many_race_for_it(site) {
        let (batch, people) = (site.vouchers(3, 5_000).await, site.people(40, 0).await);
        let tries = join_all(people.iter().map(|person| site.cash(person, &batch.codes[0]))).await;
        let winners: Vec<_> = people.iter().zip(&tries).filter(|(_, outcome)| outcome.is_ok()).collect();
        assert_eq!(winners.len(), 1);
        assert_eq!(site.cash(winners[0].0, &batch.codes[0]).await, *winners[0].1);
        assert_eq!(site.database.number("SELECT CAST(sum(balance) AS BIGINT) FROM wallets").await, 5_000);
        let listed = site.voucher_batches(&site.boss, PageQuery::default()).await.unwrap().contents;
        assert_eq!((listed[0].issued, listed[0].redeemed), (3, 1));
    }

    async fn a_code_is_not_stored_and_may_be_typed_loosely(site) {
        let (batch, person) = (site.vouchers(5_000, 1_000).await, site.person(0).await);
        let code = batch.codes.iter().find(|code| code.contains('0') && code.contains('1')).unwrap();
        let stored = format!("SELECT count(*) FROM vouchers WHERE upper(digest) IN ('{code}', '{}')", code.replace('-', ""));
        assert_eq!(site.database.number(&stored).await, 0);
        let typed = format!(" {}\n", code.to_lowercase().replace('-', " ").replace('0', "O").replace('1', "l"));
        assert_eq!(site.cash(&person, &typed).await.unwrap().balance, Won(1_000));
    }

    async fn guessing_is_limited_by_account_and_by_address(site) {
        let (batch, people) = (site.vouchers(1, 1_000).await, site.people(51, 0).await);
        let guesses = people[..50].iter().flat_map(|person| [person; 10]).map(|person| site.cash(person, "AAAA"));
        assert!(join_all(guesses).await.into_iter().all(|guess| guess.unwrap_err().code == Code::InvalidRequest));
        refused!(site.cash(&people[50], &batch.codes[0]).await, RateLimited);
        site.skip(1);
        refused!(site.cash(&people[0], &batch.codes[0]).await, RateLimited);
        site.cash(&people[50], &batch.codes[0]).await.unwrap();
    }

    async fn only_an_organiser_issues_or_revokes_and_a_revoked_code_is_dead(site) {
        let (batch, person) = (site.vouchers(2, 1_000).await, site.person(0).await);
        let wanted = |count| form(json!({"label": "Raffle", "amount": 1_000, "count": count}));
        refused!(site.issue_vouchers(&person, wanted(1)).await, Forbidden);
        refused!(site.issue_vouchers(&site.boss, wanted(5_001)).await, InvalidRequest, "count");
        refused!(site.revoke_vouchers(&person, batch.batch_id).await, Forbidden);
        refused!(site.voucher_batches(&person, PageQuery::default()).await, Forbidden);
        site.cash(&person, &batch.codes[0]).await.unwrap();
        site.revoke_vouchers(&site.boss, batch.batch_id).await.unwrap();
        refused!(site.cash(&person, &batch.codes[1]).await, InvalidRequest, "code");
        assert_eq!(site.won(&person).await, 1_000);
    }
}

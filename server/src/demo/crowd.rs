//! Simulated buyers, who keep a line moving and always leave seats for the person watching.

use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use rand::{random_bool, random_range};
use tokio::task::JoinSet;
use tokio::time::sleep;
use usher_domain::account::{AccountsForm, ExternalAccount};
use usher_domain::queue::{QueueStatus, Steering};
use usher_domain::seating::HoldForm;
use usher_domain::{Caller, Code, ConcertId, Won};
use usher_engine::{Engine, Outcome};

use super::concerts::HEADLINE_LIMIT;

const ACCOUNTS_A_STEP: usize = 1_000;
/// With a turn of about four seconds, this keeps the wait under a minute.
const WAITING_A_PLACE: i64 = 12;
const MAX_LIMIT: i64 = 500;
/// Of a date's fifty seats: the crowd stops paying at the first figure, and stops holding at the second.
const KEPT_UNSOLD: u32 = 35;
const KEPT_FREE: u32 = 20;

pub struct Crowd {
    concert: ConcertId,
    buyers: Vec<Caller>,
    tasks: JoinSet<()>,
}

impl Crowd {
    /// Left in line, they would hold up the next run of the demo.
    pub async fn disperse(mut self, engine: &Engine) {
        self.tasks.shutdown().await;
        let leave = async |buyer: &Caller| {
            let queue_token = engine.known_standing(buyer, self.concert).map(|standing| standing.token);
            engine.leave(&Caller { queue_token, ..buyer.clone() }).await
        };
        for buyers in self.buyers.chunks(ACCOUNTS_A_STEP) {
            join_all(buyers.iter().map(leave)).await;
        }
    }
}

pub async fn gather(engine: &Engine, concert: ConcertId, size: u32) -> Outcome<Crowd> {
    let mut crowd = Crowd { concert, buyers: Vec::new(), tasks: JoinSet::new() };
    let operator = Caller::operator();
    if size > 0 {
        let active_limit = Some((i64::from(size) / WAITING_A_PLACE).clamp(HEADLINE_LIMIT, MAX_LIMIT));
        engine.steer(&operator, concert, Steering { active_limit, ..Steering::default() }).await?;
    }
    let account = |number: &u32| ExternalAccount {
        external_id: format!("crowd-{number}"),
        name: Some(format!("관객 Fan {number}")),
        trainee_id: None,
        credit: Some(Won(1_000_000)),
    };
    for numbers in (1..=size).collect::<Vec<_>>().chunks(ACCOUNTS_A_STEP) {
        let form = AccountsForm { accounts: numbers.iter().map(account).collect() };
        let accounts = engine.import_accounts(&operator, form).await?;
        for buyer in try_join_all(accounts.iter().map(|account| engine.identify(&account.access_token))).await? {
            crowd.tasks.spawn(keep_coming(engine.clone(), buyer.clone(), concert));
            crowd.buyers.push(buyer);
        }
    }
    Ok(crowd)
}

async fn keep_coming(engine: Engine, mut buyer: Caller, concert: ConcertId) {
    loop {
        if let Err(refusal) = take_a_turn(&engine, &mut buyer, concert).await {
            tracing::debug!(%refusal, "a simulated buyer was refused");
        }
        // After a payment there is no place left to give up, and this is refused.
        let _ = engine.leave(&buyer).await;
        dawdle().await;
    }
}

async fn take_a_turn(engine: &Engine, buyer: &mut Caller, concert: ConcertId) -> Outcome<()> {
    let mut standing = engine.join(buyer, concert).await?.value;
    buyer.queue_token = Some(standing.token);
    while standing.status == QueueStatus::Waiting && !standing.set_aside {
        sleep(Duration::from_millis(standing.poll_after_millis.into())).await;
        standing = engine.poll(standing.token).await?;
    }
    dawdle().await;
    let dates: Vec<_> = engine.dates(buyer, concert).await?.iter().map(|date| date.row()).collect();
    let date = dates.iter().max_by_key(|date| date.available_seat_count).ok_or(Code::SaleClosed)?;
    if date.available_seat_count <= KEPT_FREE {
        return Ok(());
    }
    let seat_numbers = Some(vec![random_range(1..=i64::from(date.seat_count))]);
    let hold = engine.hold(buyer, HoldForm { date_id: Some(date.date_id), seat_numbers, best_available: None }).await?;
    dawdle().await;
    if date.available_seat_count > KEPT_UNSOLD && random_bool(0.5) {
        engine.pay(buyer, hold.value.reservation_id).await?;
    }
    Ok(())
}

async fn dawdle() {
    sleep(Duration::from_millis(random_range(500..2_500))).await;
}

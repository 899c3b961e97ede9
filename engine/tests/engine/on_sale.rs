//! A whole on-sale with nobody at the console, in which three buyers in ten walk away.

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;
use usher_domain::Caller;

use crate::site::*;

const STEP_SECONDS: i64 = 10;

struct Buyer {
    caller: Caller,
    /// How long they take to buy once called; `None` for one who has walked away.
    takes: Option<i64>,
    called_at: Option<i64>,
    /// When each estimate was given, and what it was.
    estimates: Vec<(i64, u32)>,
}

impl Buyer {
    /// What their page does in one step.
    async fn act(&mut self, site: &Site, show: &Show, now: i64) {
        let (Some(takes), Ok(standing)) = (self.takes, site.token(&self.caller).await) else { return };
        if standing.position != Some(0) {
            self.estimates.extend(standing.estimated_wait_seconds.map(|estimate| (now, estimate)));
            if now % 600 == 0 {
                site.join(&self.caller, show.id).await.unwrap();
            }
        } else if now >= *self.called_at.get_or_insert(now) + takes {
            let best = form(json!({"dateId": show.dates[0], "bestAvailable": {"count": 2}}));
            match site.hold(&self.caller, best).await {
                Ok(hold) => drop(site.pay(&self.caller, hold.value.reservation_id).await.unwrap()),
                Err(_) => site.leave(&self.caller).await.unwrap(),
            }
        }
    }
}

#[tokio::test]
async fn the_house_sells_out_and_estimates_are_honest() {
    let site = Site::on(Database::sqlite()).await;
    let show = site.show(json!({"dates": [hall(1_000, 2)]})).await;
    let mut rng = StdRng::seed_from_u64(4);
    let mut buyer = |caller| {
        let takes = rng.random_bool(0.7).then(|| rng.random_range(30..=170));
        Buyer { caller, takes, called_at: None, estimates: Vec::new() }
    };
    let mut buyers: Vec<Buyer> = site.crowd(&show, 2_000, 2 * PRICE).await.into_iter().map(&mut buyer).collect();

    let mut now = 0;
    while site.live(&site.boss, show.id).await.unwrap().seats_left > 0 {
        assert!(now < 3_600, "the sale stalled");
        join_all(buyers.iter_mut().map(|buyer| buyer.act(&site, &show, now))).await;
        site.pass(STEP_SECONDS).await;
        now += STEP_SECONDS;
    }

    let error = |buyer: &Buyer, &(given_at, estimate): &(i64, u32)| {
        let real = (buyer.called_at? - given_at) as f64;
        Some((f64::from(estimate) - real).abs() / real)
    };
    let mut errors: Vec<f64> =
        buyers.iter().flat_map(|buyer| buyer.estimates.iter().filter_map(|given| error(buyer, given))).collect();
    errors.sort_by(f64::total_cmp);
    let median = errors[errors.len() / 2];
    println!("sold out in {now} s; the median error of {} estimates is {:.1}%", errors.len(), median * 100.0);
    assert!(median < 0.25, "{median}");
    site.run(async |_| {}).await;
}

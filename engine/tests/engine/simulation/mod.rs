//! Random commands, retries, races, wrong clocks, outages and restarts on the real engine, checked against a small model.
//!
//! `USHER_SIMULATION=first-last` picks the seeds. Each is one site and `STEPS` steps, and a failure names its seed.

mod clock;
mod compare;
mod coverage;
mod dice;
mod model;
mod run;
mod send;

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;

use self::{
    coverage::Tally,
    dice::{Dice, Plan},
    run::{Run, Step},
};
use crate::{
    races::without_the_lock,
    site::{Database, Site},
};

const STEPS: usize = 500;
/// Between them, these have every kind of [`Plan`], and every command succeeds.
const USUAL_SEEDS: &str = "0-7";

mod the_engine_agrees_with_the_model {
    use super::*;

    #[tokio::test]
    async fn sqlite() {
        simulate_all(async || Database::sqlite()).await;
    }

    #[tokio::test]
    async fn postgres() {
        simulate_all(Database::postgres).await;
    }
}

/// The change log's key would stop the second of two writers by itself, so it goes too.
#[tokio::test]
async fn without_the_write_lock_the_simulation_fails_in_a_race() {
    let site = without_the_lock("changes", 0.05).await;
    site.database.execute("ALTER TABLE changes DROP CONSTRAINT changes_pkey").await;
    let seed = (0..).find(|&seed| Plan::of(seed).nodes == 3).unwrap();
    let failure = simulate(site, seed, &mut Tally::default()).await.unwrap_err();
    assert!(failure.contains(": Race("), "{failure}");
}

async fn simulate_all(database: impl AsyncFn() -> Database) {
    let chosen = std::env::var("USHER_SIMULATION").ok();
    let seeds = chosen.as_deref().unwrap_or(USUAL_SEEDS);
    let (first, last) = seeds.split_once('-').unwrap_or((seeds, seeds));
    let mut tally = Tally::default();
    for seed in first.parse::<u64>().unwrap()..=last.parse().unwrap() {
        if let Err(failure) = simulate(Site::on(database().await).await, seed, &mut tally).await {
            panic!("{failure}");
        }
    }
    println!("{tally}");
    if chosen.is_none() {
        tally.assert_that_every_command_succeeded();
    }
}

/// An error says where the run went wrong. The assertion that failed has already said how.
async fn simulate(site: Site, seed: u64, tally: &mut Tally) -> Result<(), String> {
    let mut dice = Dice::new(seed);
    let mut run = Run::open(site, Plan::of(seed), dice.first_concert(), tally).await;
    let (mut failure, opening) = (None, dice.opening());
    for number in 0..=STEPS {
        let step = match number {
            STEPS => Step::Audit,
            _ => opening.get(number).cloned().unwrap_or_else(|| dice.step(&run.model, number > STEPS * 9 / 10)),
        };
        let orders = run.model.orders.len();
        if AssertUnwindSafe(run.take(&step, number)).catch_unwind().await.is_err() {
            failure = Some(format!("seed {seed}, step {number}: {step:?}"));
            break;
        }
        if let Step::Race(_) = step {
            // Whose they are is down to chance, and the steps to come must depend on the seed alone.
            dice.avoid(orders..run.model.orders.len());
        }
    }
    run.close().await;
    failure.map_or(Ok(()), Err)
}

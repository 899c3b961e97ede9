//! Random commands, retries, clock moves, ticks and restarts on the real engine, checked against a small model.
//!
//! `USHER_SIMULATION=first-last` picks the seeds. Each is one sale of `STEPS` steps, and a failure names its seed.

mod model;
mod sale;

use rand::{RngExt, SeedableRng, rngs::StdRng};

use self::{
    model::{Command, PEOPLE, PRICE, SEATS},
    sale::Sale,
};
use crate::site::Site;

const STEPS: u64 = 500;

on_both! {
    async fn the_engine_agrees_with_the_model(site) {
        let seeds = std::env::var("USHER_SIMULATION").unwrap_or("0-5".into());
        let (first, last) = seeds.split_once('-').unwrap_or((&seeds, &seeds));
        for seed in first.parse::<u64>().unwrap()..=last.parse().unwrap() {
            // A long run starts afresh now and then, so that its restarts do not reload every sale before.
            if seed % 6 == 0 && seed > 0 {
                site.start_afresh().await;
            }
            simulate(site, seed).await;
        }
    }
}

async fn simulate(site: &mut Site, seed: u64) {
    let mut rng = StdRng::seed_from_u64(seed);
    // Setting aside goes by activity that the schedulers carry between nodes, so there they run on time.
    let (nodes, punctual) = (seed as usize % 3 + 1, seed % 2 == 1);
    let mut sale = Sale::open(site, nodes, punctual).await;
    for step in 0..STEPS {
        sale.label = format!("seed {seed}, step {step}");
        let node = rng.random_range(0..nodes);
        match rng.random_range(0..1_000) {
            0..130 => sale.pass(rng.random_range(1..=14), punctual || rng.random_bool(0.4)).await,
            130..134 => sale.restart(node).await,
            134..160 => {
                let seat = rng.random_range(1..=SEATS);
                sale.race(&(0..PEOPLE).map(|person| Command::Hold(person, seat, 1)).collect::<Vec<_>>()).await;
            }
            160..170 => sale.race(&(0..PEOPLE).map(Command::Apply).collect::<Vec<_>>()).await,
            170..180 if step > STEPS * 9 / 10 => sale.run(node, Command::CancelDate).await,
            _ => {
                let command = random_command(&mut rng, &sale);
                sale.run(node, command).await;
                // The reply was lost, and the client asks again, of any node.
                if rng.random_bool(0.1) {
                    sale.run(rng.random_range(0..nodes), command).await;
                }
            }
        }
        if punctual || rng.random_bool(0.2) {
            sale.compare(rng.random_bool(0.2)).await;
        }
    }
    sale.pass(1, true).await;
    sale.compare(true).await;
    sale.close().await;
}

fn random_command(rng: &mut StdRng, sale: &Sale) -> Command {
    let anyone = rng.random_range(0..PEOPLE);
    // Mostly someone whose turn it is, or little would get past the queue.
    let called = (anyone..anyone + PEOPLE).map(|person| person % PEOPLE).find(|&person| sale.model.place(person) == 0);
    let buyer = called.filter(|_| rng.random_bool(0.85)).unwrap_or(anyone);
    let (seat, ticket, amount) = (rng.random_range(1..=SEATS), rng.random_range(0..2), PRICE * rng.random_range(1..=2));
    match rng.random_range(0..100) {
        0..22 => Command::Join(anyone),
        22..25 => Command::Leave(anyone),
        25..29 => Command::Browse(buyer),
        29..44 => Command::Hold(buyer, seat, rng.random_range(1..=2)),
        44..48 => Command::Cancel(buyer),
        48..60 => Command::Pay(buyer),
        60..70 => Command::Refund(anyone, ticket),
        70..72 => Command::CheckIn(anyone, ticket),
        72..78 => Command::Charge(buyer, amount, rng.random_range(0..4)),
        78..80 => Command::Credit(anyone, amount),
        80..82 => Command::Withdraw(anyone, amount),
        82 => Command::Block(seat),
        83..86 => Command::Release(seat),
        86..88 => Command::Steer(rng.random_bool(0.2), rng.random_range(1..=5)),
        88..90 => Command::Apply(anyone),
        90..94 => Command::Drop(anyone),
        94..98 => Command::Wait(anyone),
        98 => Command::StopWaiting(anyone),
        _ => Command::Resize(rng.random_range(1..=6)),
    }
}

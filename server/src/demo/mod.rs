//! `usher demo`: invented concerts, lectures and people, made through the engine as real ones are.

mod concerts;
mod crowd;
mod lectures;

use chrono::Days;
use usher_domain::PageQuery;
use usher_engine::Engine;

/// Adds samples when the earlier ones are over, so that there is always something to buy.
pub async fn start(engine: &Engine, crowd: u32) -> anyhow::Result<crowd::Crowd> {
    let headline = match engine
        .coming_concerts(PageQuery::of(100))?
        .contents
        .iter()
        .find(|row| *row.name == *concerts::HEADLINE)
    {
        Some(row) => row.concert_id,
        None => concerts::add(engine).await?,
    };
    lectures::add_unless_coming(engine).await?;
    let crowd = crowd::gather(engine, headline, crowd).await?;
    let url = &engine.site().public_url;
    println!(
        "The demo is at {url}\nEverything in it is invented, and anyone who can reach it can enter with one click:
  as a buyer       {url}/demo/buyer
  as an employee   {url}/demo/employee
  as an organiser  {url}/demo/organiser"
    );
    Ok(crowd)
}

/// A local time, so many days from today in the site's zone.
fn day_at(engine: &Engine, days: u64, time: &str) -> Option<String> {
    Some(format!("{}T{time}", engine.zone().local(engine.now()).date() + Days::new(days)))
}

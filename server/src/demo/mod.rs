//! `usher demo`: invented concerts, lectures and people, made through the engine as real ones are.

mod concerts;
mod crowd;
mod lectures;

use chrono::Days;
use usher_domain::PageQuery;
use usher_engine::Engine;

pub use self::crowd::Crowd;

/// Adds samples when the earlier ones are over, so that there is always something to buy.
pub async fn start(engine: &Engine, crowd: u32) -> anyhow::Result<Crowd> {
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
    Ok(crowd::gather(engine, headline, crowd).await?)
}

/// A local time, so many days from today in the site's zone.
fn day_at(engine: &Engine, days: u64, time: &str) -> Option<String> {
    Some(format!("{}T{time}", engine.zone().local(engine.now()).date() + Days::new(days)))
}

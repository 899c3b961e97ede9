//! Expires, sets aside and calls. Commands and the scheduler all come through here.

use super::{Line, Sale, Stage, Token};
use crate::{
    ConcertId, Decision, World,
    concert::{Concert, QueueMode},
};

/// The most rows that each step changes in one batch, so that no payment waits behind a mass expiry.
const STEP_ROWS: usize = 2_000;

pub(crate) fn settle(world: &mut World, id: ConcertId) -> Decision<()> {
    let (concert, before) = (world.require::<Concert>(&id)?, world.require::<Sale>(&id)?);
    let (line, now, uptime) = (&world.views.show(id)?.line, world.now, world.uptime());
    let mut sale = before.clone();

    for token in pick(world, id, line.expired(uptime), STEP_ROWS, |token| !token.is_live(uptime), |token| token.number)
    {
        world.delete::<Token>((id, token.number));
    }
    sale.close_draw(&concert, now);
    if concert.published && !sale.paused && concert.sale_is_open(now) && is_in_order(&concert, &sale, line) {
        call(world, &concert, &mut sale, line);
    }
    if sale != before {
        world.put(sale);
    }
    Ok(())
}

/// With a draw, the line has no order until the opening has passed and this node has worked the draw out.
pub(super) fn is_in_order(concert: &Concert, sale: &Sale, line: &Line) -> bool {
    !concert.shuffles() || sale.entrants.is_some_and(|entrants| entrants == 0 || line.has_draw())
}

fn call(world: &mut World, concert: &Concert, sale: &mut Sale, line: &Line) {
    let (id, rules, now, uptime) = (concert.id, concert.queue, world.now, world.uptime());
    let waiting = count(world, id, line, line.waiting(), Token::is_in_line);
    if waiting == 0 {
        sale.boarding = 0;
        sale.forget_pace();
        return;
    }
    let allowed = match rules.mode {
        QueueMode::Counter => waiting,
        QueueMode::Batch => {
            if sale.next_batch_at <= now {
                // If nobody was waiting when it was due, that batch left empty.
                sale.boarding = if line.waiting() > 0 { rules.batch_size } else { 0 };
                sale.restart_timetable(concert, now);
            }
            waiting.min(sale.boarding)
        }
    };
    let wanted = (allowed as usize).min(STEP_ROWS);
    let active = count(world, id, line, line.active(), |token| token.stage == Stage::Active) as usize;
    let free = |active: usize| (rules.active_limit as usize).saturating_sub(active);
    // Over a lowered limit, a place is free only once the excess has gone too.
    let in_the_way = if wanted == 0 { 0 } else { (active + wanted).saturating_sub(rules.active_limit as usize) };
    let set_aside = set_aside(world, concert, line, in_the_way.min(STEP_ROWS));
    let places = wanted.min(free(active - set_aside));

    let order = |token: &Token| (token.stage != Stage::Back, line.turn_of(token.number));
    let called = pick(world, id, line.in_order(), places, |token| token.is_in_line() && token.is_live(uptime), order);
    let more_to_call = called.len() == STEP_ROWS;
    sale.boarding = if more_to_call { sale.boarding.saturating_sub(STEP_ROWS as u32) } else { 0 };
    let still_waiting = waiting as usize > called.len();
    let moved = !called.is_empty();
    for token in called {
        if token.stage == Stage::Waiting {
            sale.called += 1;
            sale.called_through = line.turn_of(token.number);
        }
        sale.called_under = rules.active_limit;
        world.put(Token {
            stage: Stage::Active,
            seen_at: uptime,
            expires_at: uptime.plus_seconds(rules.token_seconds),
            ..token
        });
    }
    if !still_waiting {
        sale.forget_pace();
    } else if !more_to_call && (moved || sale.pace.is_empty()) {
        sale.sample_pace(uptime);
    }
}

/// Frees up to `places` from those who walked away, and says how many.
fn set_aside(world: &mut World, concert: &Concert, line: &Line, places: usize) -> usize {
    let Some(idle_seconds) = concert.queue.idle_seconds else { return 0 };
    let (now, limit) = (world.now, world.uptime().plus_seconds(-i64::from(idle_seconds)));
    let is_idle =
        |token: &Token| token.stage == Stage::Active && token.seen_at <= limit && token.live_hold(now).is_none();
    let idle =
        pick(world, concert.id, line.unseen_since(limit), places, is_idle, |token| (token.seen_at, token.number));
    let count = idle.len();
    idle.into_iter().for_each(|token| world.put(Token { stage: Stage::Aside, ..token }));
    count
}

/// The first `most` tokens that pass `test`, among the view's `candidates` (given in `order`) and this batch's edits.
fn pick<K: Ord>(
    world: &World,
    concert: ConcertId,
    candidates: impl Iterator<Item = u32>,
    most: usize,
    test: impl Fn(&Token) -> bool,
    order: impl Fn(&Token) -> K,
) -> Vec<Token> {
    let (Ok(show), 1..) = (world.views.show(concert), most) else { return Vec::new() };
    let edits = world.tables.tokens.edits();
    let unedited = candidates.filter(|&number| !edits.contains_key(&(concert, number)));
    let committed = unedited.filter_map(|number| show.line.get(number)).filter(|token| test(token)).take(most);
    let edited = edits.range((concert, 0)..=(concert, u32::MAX)).filter_map(|(_, token)| token.as_ref());
    let mut tokens: Vec<&Token> = committed.chain(edited.filter(|token| test(token))).collect();
    tokens.sort_by_key(|token| order(token));
    tokens.into_iter().take(most).cloned().collect()
}

/// The view's count of tokens that pass `test`, corrected by this batch's edits.
fn count(world: &World, concert: ConcertId, line: &Line, committed: u32, test: impl Fn(&Token) -> bool) -> u32 {
    let edits = world.tables.tokens.edits().range((concert, 0)..=(concert, u32::MAX));
    edits.fold(committed, |count, (&(_, number), after)| {
        count + u32::from(after.as_ref().is_some_and(&test)) - u32::from(line.get(number).is_some_and(&test))
    })
}

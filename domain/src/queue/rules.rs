//! Joining, leaving and steering a line. Nobody is called here: that is `settle`, when the batch ends.

use rand::Rng;

use super::{QueueToken, Sale, Stage, Token, name::SECRET_MASK};
use crate::{
    AccountId, Caller, Code, ConcertId, Decision, Fault, Instant, Made, Refusal, Uptime, World,
    concert::{Concert, QueueForm},
    input::{self, Checks, nullable},
    journal::{self, Action, Setting, Settings, Target, Value},
    seating,
};

form! {
    #[serde(deny_unknown_fields)]
    pub struct Steering {
        pub paused: Option<bool>,
        pub active_limit: Option<i64>,
        pub batch_size: Option<i64>,
        /// Shown to everyone in line; `null` or empty takes it down.
        #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub notice: Option<Option<String>>,
    }
}

pub fn join(world: &mut World, caller: &Caller, id: ConcertId) -> Decision<Made<Token>> {
    let joined = take_place(world, caller, id)?;
    let show = world.views.show(id)?;
    if caller.retry.is_none() || show.line.active() >= show.concert.queue.active_limit {
        return Ok(joined);
    }
    // This result is kept for repeats, so it must know of its call now, and not when the batch ends.
    super::settle(world, id)?;
    Ok(Made { value: world.require(&(id, joined.value.number))?, ..joined })
}

fn take_place(world: &mut World, caller: &Caller, id: ConcertId) -> Decision<Made<Token>> {
    let (account, now) = (caller.account()?, world.now);
    // The caller was identified before this batch, and a join reads no row.
    if world.tables.accounts.edits().get(&account).and_then(Option::as_ref).is_some_and(|own| own.erased_at.is_some()) {
        return Err(Code::Unauthenticated.into());
    }
    let concert = Concert::on_sale(world, id)?;
    let show = world.views.show(id)?;
    if concert.queue_opens_at.is_some_and(|opening| now < opening) || show.open_halls(now).next().is_none() {
        return Err(Code::SaleClosed.into());
    }
    if concert.verified_email_only && !caller.known()?.verified {
        let fault = Fault::new("이메일 인증을 먼저 마쳐 주세요.", "Please confirm your e-mail address first.");
        return Err(Refusal::from(Code::Forbidden).because("email", fault).into());
    }
    world.unsettle(id);
    let uptime = world.uptime();
    let expires_at = uptime.plus_seconds(concert.queue.token_seconds);
    match token_of(world, id, account)? {
        Some(token) if !token.is_live(uptime) => world.delete::<Token>((id, token.number)),
        Some(token) if token.stage == Stage::Active => return Ok(Made::found(token)),
        Some(token) => {
            let stage = if token.stage == Stage::Aside { Stage::Back } else { token.stage };
            let token = Token { stage, expires_at, ..token };
            world.put(token.clone());
            return Ok(Made::found(token));
        }
        None => {}
    }

    let mut sale = world.require::<Sale>(&id)?;
    sale.close_draw(&concert, now);
    sale.arrivals = sale.arrivals.checked_add(1).ok_or(Code::SaleClosed)?;
    let token = Token {
        concert: id,
        number: sale.arrivals,
        secret: (world.rng.next_u64() & SECRET_MASK) as i64,
        account,
        stage: Stage::Waiting,
        created_at: now,
        expires_at,
        seen_at: Uptime::default(),
        hold: None,
        held_until: Instant::default(),
    };
    world.arrivals.insert((id, account), token.number);
    world.put(sale);
    world.insert(token.clone());
    Ok(Made::new(token))
}

pub fn leave(world: &mut World, caller: &Caller) -> Decision<()> {
    let account = caller.account()?;
    let token = live(world, caller.queue_token)?.filter(|token| token.account == account);
    let token = token.ok_or(Code::InvalidQueueToken)?;
    if let Some(hold) = token.live_hold(world.now) {
        seating::cancel(world, caller, hold)?;
    }
    token.end(world);
    Ok(())
}

/// The caller's own active token, for whichever concert.
pub fn admitted(world: &mut World, caller: &Caller) -> Decision<Token> {
    let account = caller.account()?;
    let token = live(world, caller.queue_token)?.ok_or(Code::InvalidQueueToken)?;
    token.admits(account, None)?;
    Ok(token)
}

/// Records when an active token was last used.
pub fn note_activity(world: &mut World, name: QueueToken, at: Uptime) -> Decision<()> {
    if let Some(token) = live(world, Some(name))?.filter(|token| token.stage == Stage::Active && token.seen_at < at) {
        world.put(Token { seen_at: at, ..token });
    }
    Ok(())
}

pub fn steer(world: &mut World, caller: &Caller, id: ConcertId, form: &Steering) -> Decision<()> {
    caller.organiser()?;
    let (mut concert, mut sale) = (world.require::<Concert>(&id)?, world.require::<Sale>(&id)?);
    let (before, mut checks) = ((concert.clone(), sale.clone()), Checks::default());
    let limits = QueueForm { active_limit: form.active_limit, batch_size: form.batch_size, ..QueueForm::default() };
    limits.apply(&mut concert.queue, "", &mut checks);
    let notice = form.notice.as_ref().map(|notice| {
        let notice = input::optional_text(notice.as_deref().unwrap_or_default(), input::LOCATION_CHARS)?;
        Ok(Some(notice).filter(|notice| !notice.is_empty()))
    });
    checks.set(&mut sale.notice, "notice", notice);
    checks.finish()?;

    if let Some(paused) = form.paused.filter(|&paused| paused != sale.paused) {
        sale.paused = paused;
        sale.boarding = 0;
        sale.forget_pace();
        sale.restart_timetable(&concert, world.now);
    }
    let target = Target::Line {
        concert: concert.name.clone(),
        paused: sale.paused,
        active_limit: concert.queue.active_limit,
        batch_size: concert.queue.batch_size,
        notice: sale.notice.clone(),
    };
    let after = (concert.clone(), sale.clone());
    journal::record_correction(world, caller, (Action::SteerQueue, target), (&before, &after));
    world.put(concert);
    world.put(sale);
    world.unsettle(id);
    Ok(())
}

impl Settings for (Concert, Sale) {
    fn settings(&self) -> Vec<(Setting, Value)> {
        let (concert, sale) = self;
        let notice = sale.notice.as_ref().map_or(Value::Unset, Value::text);
        [concert.settings(), vec![(Setting::Paused, Value::Flag(sale.paused)), (Setting::Notice, notice)]].concat()
    }
}

impl Token {
    /// Gives up the place, which goes to the next in line.
    pub(crate) fn end(&self, world: &mut World) {
        world.delete::<Self>((self.concert, self.number));
        world.unsettle(self.concert);
    }
}

fn live(world: &mut World, name: Option<QueueToken>) -> Decision<Option<Token>> {
    let Some(name) = name else { return Ok(None) };
    Ok(world.get::<Token>(&(name.concert, name.number))?.filter(|token| token.answers_to(name, world.uptime())))
}

/// The account's token in this line, live or not.
pub(crate) fn token_of(world: &mut World, concert: ConcertId, account: AccountId) -> Decision<Option<Token>> {
    let committed = || Some(world.views.shows.get(&concert)?.line.of(account)?.number);
    match world.arrivals.get(&(concert, account)).copied().or_else(committed) {
        Some(number) => world.get(&(concert, number)),
        None => Ok(None),
    }
}

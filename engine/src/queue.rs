//! Joining, polling and steering lines.

use rand::{SeedableRng, rngs::StdRng};
use usher_domain::{
    AccountId, Caller, Code, ConcertId, Made, ReservationId, Text, Views, World,
    concert::Live,
    queue::{self, Draw, QueueToken, Standing, Steering},
    state::{Show, Tables},
};

use crate::{Engine, Outcome, writer::Lane, zone::ZoneRules};

impl Engine {
    pub async fn join(&self, caller: &Caller, concert: ConcertId) -> Outcome<Made<Standing>> {
        let joined =
            self.write_in(Lane::Joins, caller, move |world, caller| queue::join(world, caller, concert)).await?;
        // The line was settled after the rule ran, so the view may know of a call that the rule did not.
        let (views, now) = (self.views(), self.now());
        let token = views.token(joined.value.name(), now).unwrap_or(&joined.value);
        Ok(Made { value: views.show(concert)?.standing(token, now, views.uptime(now)), fresh: joined.fresh })
    }

    /// From memory. It is not activity, and it extends nothing.
    pub async fn poll(&self, name: QueueToken) -> Outcome<Standing> {
        let found = self.look(|views| {
            let (show, now) = (views.shows.get(&name.concert).ok_or(Code::InvalidQueueToken)?, self.now());
            match views.token(name, now) {
                Some(token) => Ok(Some(show.standing(token, now, views.uptime(now)))),
                // A number that this node saw handed out, and has no token for, needs no second look.
                None if name.number <= show.sale.arrivals && show.line.get(name.number).is_none() => Ok(None),
                None => Err(Code::InvalidQueueToken),
            }
        });
        Ok(found.await?.ok_or(Code::InvalidQueueToken)?)
    }

    /// The caller's place in a line, which pages find by account so that it follows a person between browsers.
    pub async fn standing(&self, caller: &Caller, concert: ConcertId) -> Outcome<Standing> {
        let account = caller.account()?;
        self.look(|views| self.standing_in(views, account, concert).ok_or(Code::InvalidQueueToken)).await
    }

    /// As [`Engine::standing`], for pages where having no place is usual: it may be a moment behind other nodes.
    pub fn known_standing(&self, caller: &Caller, concert: ConcertId) -> Option<Standing> {
        self.standing_in(&self.views(), caller.account().ok()?, concert)
    }

    /// The caller's live holds, each with its concert's name. It may be a moment behind other nodes.
    pub fn known_holds(&self, caller: &Caller) -> Outcome<Vec<(ReservationId, Text)>> {
        let (account, views, now) = (caller.account()?, self.views(), self.now());
        let hold = |show: &Show| Some((show.line.of(account)?.live_hold(now)?, show.concert.name.clone()));
        Ok(views.shows.values().filter_map(hold).collect())
    }

    pub async fn leave(&self, caller: &Caller) -> Outcome<()> {
        self.write(caller, queue::leave).await
    }

    pub async fn steer(&self, caller: &Caller, concert: ConcertId, form: Steering) -> Outcome<()> {
        self.write(caller, move |world, caller| queue::steer(world, caller, concert, &form)).await
    }

    pub async fn live(&self, caller: &Caller, concert: ConcertId) -> Outcome<Live> {
        caller.organiser()?;
        self.look(|views| Ok(views.show(concert)?.live(self.now()))).await
    }

    /// Brings the gauges of the lines up to date, before they are read.
    pub fn report_lines(&self) {
        for show in self.views().shows.values().filter(|show| show.sale.arrivals > 0) {
            let labels = [("concert", show.concert.id.to_string())];
            metrics::gauge!("usher_queue_waiting", &labels).set(show.line.waiting());
            metrics::gauge!("usher_queue_active", &labels).set(show.line.active());
            metrics::counter!("usher_admissions_total", &labels).absolute(show.sale.called.into());
        }
    }

    /// Settles every line that time has unsettled, step by step until none is.
    pub(crate) async fn settle_lines(&self) -> Outcome<()> {
        loop {
            self.record_activity(false).await?;
            self.make_draws().await;
            let due = self.unsettled_lines();
            if due.is_empty() {
                return Ok(());
            }
            self.submit_each(due, |world, &concert| {
                world.unsettle(concert);
                Ok(())
            })
            .await?;
        }
    }

    /// Works out the draws whose entry has closed, off the writer's thread.
    pub(crate) async fn make_draws(&self) {
        let undrawn = |show: &Show| {
            if show.line.is_empty() && show.open_halls(self.now()).next().is_none() {
                return None;
            }
            let entrants = show.sale.entrants.filter(|&entrants| entrants > 0 && !show.line.has_draw())?;
            Some((show.concert.id, show.concert.seed.clone(), entrants))
        };
        let due: Vec<_> = self.views().shows.values().filter_map(undrawn).collect();
        for (concert, seed, entrants) in due {
            if let Ok(draw) = tokio::task::spawn_blocking(move || Draw::new(&seed, entrants)).await
                && let Some(show) = self.views.write().shows.get_mut(&concert)
            {
                show.line.set_draw(draw);
            }
        }
    }

    /// Settles in a world that is thrown away, and gives the lines that it changed. A quiet line takes no lock.
    fn unsettled_lines(&self) -> Vec<ConcertId> {
        let (views, now) = (self.views(), self.now());
        let (mut tables, mut rng) = (Tables::default(), StdRng::seed_from_u64(0));
        let time = (now, self.day_of(&views, now));
        let would_change = |&concert: &ConcertId| {
            let mut world = World::new(time, (&self.site, &ZoneRules), &views, &mut tables, &mut rng);
            world.unsettle(concert);
            world.finish();
            tables.each().any(|(table, _)| table.has_edits())
        };
        let may_change =
            |show: &&Show| !show.line.is_empty() || show.concert.shuffles() && show.sale.entrants.is_none();
        views.shows.values().filter(may_change).map(|show| show.concert.id).filter(would_change).collect()
    }

    fn standing_in(&self, views: &Views, account: AccountId, concert: ConcertId) -> Option<Standing> {
        let (show, now) = (views.shows.get(&concert)?, self.now());
        let uptime = views.uptime(now);
        Some(show.standing(show.line.of(account).filter(|token| token.is_live(uptime))?, now, uptime))
    }
}

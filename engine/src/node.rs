//! One node: what it holds, and how it starts and stops.

use std::{ops::Deref, sync::Arc};

use parking_lot::{RwLock, RwLockReadGuard};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use usher_domain::{Instant, Site, Today, Views};

use crate::{
    Clock, Error,
    account::{Credentials, Hasher},
    activity::Activity,
    changes::Follower,
    funding::Gateway,
    limit::Limits,
    listing::Listings,
    mail::Mailer,
    store::Store,
    timekeeper::Timekeeper,
    trend::Trends,
    writer::{self, Lanes},
    zone::Zone,
};

#[derive(Clone, Default)]
pub struct Config {
    /// `sqlite://…` or `postgres://…`.
    pub database: String,
    pub site: Site,
    /// The operator's own key, which is an organiser's.
    pub api_key: Option<String>,
    pub clock: Clock,
    pub gateway: Option<Gateway>,
    pub mailer: Option<Mailer>,
}

/// A handle on a running node. Clones are cheap.
#[derive(Clone)]
pub struct Engine(Arc<Node>);

pub struct Node {
    pub(crate) site: Site,
    pub(crate) zone: Zone,
    pub(crate) clock: Clock,
    pub(crate) time: Timekeeper,
    pub(crate) store: Store,
    pub(crate) views: RwLock<Views>,
    pub(crate) follower: Follower,
    pub(crate) lanes: Lanes,
    pub(crate) credentials: Credentials,
    pub(crate) hasher: Hasher,
    pub(crate) limits: Limits,
    pub(crate) activity: Activity,
    pub(crate) trends: Trends,
    pub(crate) listings: Listings,
    pub(crate) gateway: Option<Gateway>,
    pub(crate) mailer: Option<Mailer>,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
}

impl Deref for Engine {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Engine {
    /// Migrates the database and loads the views. Nothing happens by itself until [`Engine::start_schedulers`].
    pub async fn open(Config { database, site, api_key, clock, gateway, mailer }: Config) -> Result<Self, Error> {
        let zone = Zone::get(&site.zone).map_err(|_| Error::UnknownZone(site.zone.to_string()))?;
        let mut store = Store::open(&database, true).await?;
        store.migrate(site.demo).await?;
        store.watch_file(&database).await?;
        let time = Timekeeper::start(&store, clock.clone()).await?;
        let (lanes, inbox) = writer::lanes();
        let credentials = Credentials::new(api_key.as_deref());
        let engine = Self(Arc::new(Node {
            site: Site { zone: zone.name().clone(), gateway: gateway.as_ref().map(Gateway::terms), ..site },
            zone,
            store,
            views: RwLock::default(),
            follower: Follower::default(),
            lanes,
            credentials,
            hasher: Hasher::default(),
            limits: Limits::new(&clock),
            clock,
            time,
            activity: Activity::default(),
            trends: Trends::default(),
            listings: Listings::default(),
            gateway,
            mailer,
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        }));
        engine.reload().await?;
        engine.make_draws().await;
        writer::start(engine.clone(), inbox)?;
        if engine.time.is_in_doubt() {
            // Any batch records the step. If this one fails it has logged why, and the next will do.
            let _ = engine.submit(|_| Ok(())).await;
        }
        Ok(engine)
    }

    /// Finishes the writes that were accepted, and stops.
    pub async fn close(&self) {
        let _ = self.record_activity(true).await;
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    /// The site's zone.
    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    pub fn now(&self) -> Instant {
        self.time.now()
    }

    pub(crate) fn views(&self) -> RwLockReadGuard<'_, Views> {
        self.views.read()
    }

    /// The views, with lectures listed and ranked for the day that it is now.
    pub(crate) fn views_today(&self) -> RwLockReadGuard<'_, Views> {
        let (views, now) = (self.views(), self.now());
        if views.shelf.today().contains(now) {
            return views;
        }
        drop(views);
        let mut views = self.views.write();
        if !views.shelf.today().contains(now) {
            views.shelf.turn_to(self.zone.today(now));
        }
        parking_lot::RwLockWriteGuard::downgrade(views)
    }

    pub(crate) fn day_of(&self, views: &Views, now: Instant) -> Today {
        Some(views.shelf.today()).filter(|today| today.contains(now)).unwrap_or_else(|| self.zone.today(now))
    }
}

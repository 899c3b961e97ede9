//! Setting up concerts, and reading what is on.

use usher_domain::{
    Caller, Code, ConcertId, DateId, Instant, Page, PageQuery,
    concert::{
        self, ConcertDetail, ConcertForm, ConcertRow, DateForm, DateState, Lobby, NewConcert, NewDate, RefundFee,
    },
    state::Show,
    ticket::Ticket,
};

use crate::{DateJson, Engine, Outcome, store::Param::Int, ticket::USED_TICKETS};

impl Engine {
    pub async fn create_concert(&self, caller: &Caller, form: ConcertForm) -> Outcome<NewConcert> {
        self.write(caller, move |world, caller| concert::create(world, caller, &form)).await
    }

    pub async fn edit_concert(&self, caller: &Caller, id: ConcertId, form: ConcertForm) -> Outcome<()> {
        self.write(caller, move |world, caller| concert::edit(world, caller, id, &form)).await
    }

    pub async fn add_date(&self, caller: &Caller, id: ConcertId, form: DateForm) -> Outcome<NewDate> {
        self.write(caller, move |world, caller| concert::add_date(world, caller, id, &form)).await
    }

    pub async fn edit_date(&self, caller: &Caller, id: DateId, form: DateForm) -> Outcome<()> {
        caller.organiser()?;
        let used = match form.starts_at {
            Some(_) => self.store.console().select::<Ticket>(USED_TICKETS, &[Int(id.0)]).await?,
            None => Vec::new(),
        };
        let used: Vec<_> = used.iter().map(|ticket| ticket.id).collect();
        self.write(caller, move |world, caller| concert::edit_date(world, caller, id, &form, &used)).await
    }

    pub async fn cancel_date(&self, caller: &Caller, id: DateId) -> Outcome<()> {
        self.write(caller, move |world, caller| concert::cancel_date(world, caller, id)).await
    }

    /// Published concerts.
    pub fn concerts(&self, query: PageQuery) -> Outcome<Page<ConcertRow>> {
        self.page_of_concerts(query, |show| show.concert.published)
    }

    /// Published concerts with a date still to come.
    pub fn coming_concerts(&self, query: PageQuery) -> Outcome<Page<ConcertRow>> {
        self.page_of_concerts(query, |show| show.concert.published && show.open_halls(self.now()).next().is_some())
    }

    /// Drafts too.
    pub fn all_concerts(&self, caller: &Caller, query: PageQuery) -> Outcome<Page<ConcertRow>> {
        caller.organiser()?;
        self.page_of_concerts(query, |_| true)
    }

    pub async fn concert(&self, caller: &Caller, id: ConcertId) -> Outcome<ConcertDetail> {
        let (detail, dates) = self.concert_and_dates(caller, id).await?;
        Ok(ConcertDetail { dates: dates.iter().map(DateState::row).collect(), ..detail })
    }

    /// As [`Engine::concert`], with the dates apart, as JSON that all readers share.
    pub async fn concert_json(&self, caller: &Caller, id: ConcertId) -> Outcome<(ConcertDetail, Vec<DateJson>)> {
        let (detail, dates) = self.concert_and_dates(caller, id).await?;
        Ok((detail, self.dates_json(dates)?))
    }

    pub async fn lobby(&self, caller: &Caller, id: ConcertId) -> Outcome<Lobby> {
        self.read_show(caller, id, |show, _| show.lobby()).await
    }

    /// The fees that a purchase made now would have.
    pub fn refund_fees(&self, id: ConcertId) -> Vec<RefundFee> {
        self.views().shows.get(&id).map(|show| show.concert.refund_fees.to_vec()).unwrap_or_default()
    }

    /// The dates on sale, for a buyer whose turn it is.
    pub async fn dates(&self, caller: &Caller, id: ConcertId) -> Outcome<Vec<DateState>> {
        self.read_admitted(caller, Some(id), |show, _, now| show.dates_on_sale(now)).await
    }

    /// Each date's row, as JSON that all readers share.
    pub fn dates_json(&self, dates: Vec<DateState>) -> Outcome<Vec<DateJson>> {
        dates.into_iter().map(|state| self.listings.json(state)).collect()
    }

    async fn concert_and_dates(&self, caller: &Caller, id: ConcertId) -> Outcome<(ConcertDetail, Vec<DateState>)> {
        self.read_show(caller, id, |show, now| (show.detail_before_dates(now), show.dates(now))).await
    }

    /// A draft is shown to organisers alone.
    async fn read_show<T>(&self, caller: &Caller, id: ConcertId, read: impl Fn(&Show, Instant) -> T) -> Outcome<T> {
        let visible = |show: &&Show| show.concert.published || caller.organiser().is_ok();
        self.look(|views| Ok(read(views.shows.get(&id).filter(visible).ok_or(Code::ResourceNotFound)?, self.now())))
            .await
    }

    fn page_of_concerts(&self, query: PageQuery, wanted: impl Fn(&Show) -> bool) -> Outcome<Page<ConcertRow>> {
        let (paging, views, now) = (query.check()?, self.views(), self.now());
        let shows =
            views.shows.range(..ConcertId(paging.before)).rev().map(|(_, show)| show).filter(|show| wanted(show));
        Ok(paging.page(shows, |show| show.concert.id.0).map(|show| show.summary(now)))
    }
}

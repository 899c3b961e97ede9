//! Reading what is going back to cards, and how far a cancelled date has come.

use serde::Serialize;
use usher_domain::{
    AccountId, Caller, Code, DateId, Instant, Page, PageQuery, Won,
    concert::Event,
    funding::{CardMoney, CardPayment, CardReturn, CardState, ReturnRow, ReturnState, SentBack},
    state::Kind,
    ticket::Order,
    wallet::Wallet,
};
use utoipa::ToSchema;

use crate::{Engine, Outcome, store::Param::Int};

/// The refunds of a cancelled date.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cancellation {
    pub date_id: DateId,
    pub event: Event,
    /// Tickets that are not refunded yet.
    pub tickets_left: u32,
    /// Its returns to cards, one for each order.
    pub sending: Tally,
    pub sent: Tally,
    pub refused: Tally,
}

#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub count: i64,
    pub amount: Won,
}

impl Engine {
    pub async fn card_money(&self, caller: &Caller) -> Outcome<CardMoney> {
        let account = caller.account()?;
        if !self.has_taken_cards() {
            return Ok(CardMoney::default());
        }
        let (wallet, pending, sending) = tokio::try_join!(
            async { Ok(self.store.get::<Wallet>(account).await?) },
            self.pending_payments(caller),
            async { Ok(self.store.owned::<CardReturn>(account, "job IS NOT NULL", None).await?) },
        )?;
        let confirming = pending.iter().filter(|payment| payment.state == CardState::Confirming);
        Ok(CardMoney {
            unspent: wallet.map_or(Won::ZERO, |wallet| wallet.card),
            confirming: confirming.map(|payment| payment.amount).sum(),
            sending: SentBack::of(&sending).sending,
        })
    }

    /// An account's returns, for its owner or an organiser.
    pub async fn card_returns(
        &self,
        caller: &Caller,
        account: AccountId,
        query: PageQuery,
    ) -> Outcome<Page<ReturnRow>> {
        caller.may_see(account)?;
        let paging = query.check()?;
        let returns =
            if self.has_taken_cards() { self.store.owned(account, "true", Some(paging)).await? } else { vec![] };
        Ok(paging.page(self.return_rows(returns).await?, |row| row.key.0))
    }

    /// Everyone's returns.
    pub async fn all_card_returns(&self, caller: &Caller, query: PageQuery) -> Outcome<Page<ReturnRow>> {
        caller.organiser()?;
        let paging = query.check()?;
        let params = [Int(paging.before), Int(paging.rows_to_read() as i64)];
        let returns = self.store.console().select("WHERE id < $1 ORDER BY id DESC LIMIT $2", &params).await?;
        Ok(paging.page(self.return_rows(returns).await?, |row| row.key.0))
    }

    /// What went back of the cards that paid for an order, or were charged for it in vain. Oldest first.
    pub async fn returns_of_order(&self, caller: &Caller, order: &Order) -> Outcome<Vec<ReturnRow>> {
        caller.may_see(order.user_id)?;
        if !self.has_taken_cards() {
            return Ok(Vec::new());
        }
        let mut rows = self.return_rows(self.store.owned(order.user_id, "reason <> 'UNSPENT'", None).await?).await?;
        rows.retain(|row| row.reservation_id == Some(order.key));
        rows.sort_by_key(|row| row.key);
        Ok(rows)
    }

    /// `RESOURCE_NOT_FOUND` for a date that is not cancelled.
    pub async fn cancellation(&self, caller: &Caller, id: DateId) -> Outcome<Cancellation> {
        caller.organiser()?;
        let (event, tickets_left) = self
            .look(|views| {
                let hall =
                    views.hall(id).filter(|hall| hall.date.canceled_at.is_some()).ok_or(Code::ResourceNotFound)?;
                Ok((Event::new(&views.show(hall.date.concert)?.concert, &hall.date), hall.sold()))
            })
            .await?;
        let columns = [("state", Kind::Text), ("count(*)", Kind::Integer), ("sum(amount)", Kind::Integer)];
        let rest = "FROM card_returns WHERE date = $1 AND reason = 'DATE_CANCELED' GROUP BY state";
        let counted: Vec<(ReturnState, i64, Won)> = self.store.console().columns(&columns, rest, &[Int(id.0)]).await?;
        let tally = |wanted| {
            let found = counted.iter().find(|(state, ..)| *state == wanted);
            found.map_or(Tally::default(), |&(_, count, amount)| Tally { count, amount })
        };
        Ok(Cancellation {
            date_id: id,
            event,
            tickets_left,
            sending: tally(ReturnState::Sending),
            sent: tally(ReturnState::Sent),
            refused: tally(ReturnState::Refused),
        })
    }

    /// The dates that were cancelled after `since`, the last first.
    pub fn canceled_dates(&self, caller: &Caller, since: Instant) -> Outcome<Vec<DateId>> {
        caller.organiser()?;
        let views = self.views();
        let dates = views.shows.values().flat_map(|show| show.halls.values()).map(|hall| &hall.date);
        let mut canceled: Vec<_> = dates.filter(|date| date.canceled_at > Some(since)).collect();
        canceled.sort_by_key(|date| std::cmp::Reverse(date.canceled_at));
        Ok(canceled.iter().map(|date| date.id).collect())
    }

    pub(crate) async fn return_rows(&self, returns: Vec<CardReturn>) -> Outcome<Vec<ReturnRow>> {
        let payments: Vec<_> = returns.iter().map(|back| back.payment).collect();
        let payments = self.store.index::<CardPayment>(payments).await?;
        let row = |back: CardReturn| {
            let payment = payments.get(&back.payment).ok_or(Code::Unexpected)?;
            Ok(ReturnRow::new(back, payment))
        };
        returns.into_iter().map(row).collect()
    }
}

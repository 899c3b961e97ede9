//! Finding orders for the console.

use usher_domain::{
    Caller, Page, PageQuery, Paging, Text,
    account::Account,
    search::{Scope, Words},
    seating::Reservation,
    state::Kind,
    ticket::{Order, Ticket},
};

use crate::{
    Engine, Error, Outcome,
    search::{Found, List},
    store::Param::{Int, Str},
};

const PAID_BEFORE: &str = "t.id < $1 AND t.payment IS NOT NULL";

/// An order with its buyer, for the console.
#[derive(Clone, Debug)]
pub struct Sold {
    pub order: Order,
    /// `None` once the account is erased.
    pub name: Option<Text>,
    pub email: Option<Text>,
}

impl Engine {
    /// Paid orders by a ticket's code, or by the start of a word in the buyer's name or address. No words find all.
    pub async fn search_orders(&self, caller: &Caller, typed: &str, query: PageQuery) -> Outcome<Page<Sold>> {
        caller.organiser()?;
        let paging = query.check()?;
        let reservations = if let Some(ticket) = self.ticket_with_code(typed).await? {
            let reservation = self.store.get::<Reservation>(ticket.reservation).await?;
            reservation.into_iter().filter(|reservation| reservation.id.0 < paging.before).collect()
        } else if let Some(words) = Words::new(typed) {
            self.bought_by(&words, paging).await?
        } else {
            let newest = format!("WHERE {PAID_BEFORE} ORDER BY t.id DESC LIMIT $2");
            self.store.console().select(&newest, &[Int(paging.before), Int(paging.rows_to_read() as i64)]).await?
        };
        let page = paging.page(self.as_orders(&reservations).await?, |order| order.key.0);
        let buyers = self.store.index::<Account>(page.contents.iter().map(|order| order.user_id)).await?;
        Ok(page.map(|order| {
            let buyer = buyers.get(&order.user_id);
            let name = buyer.and_then(Account::living_name).cloned();
            Sold { name, email: buyer.and_then(|buyer| buyer.email.clone()), order }
        }))
    }

    pub(super) async fn ticket_with_code(&self, code: &str) -> Outcome<Option<Ticket>> {
        let Some(id) = Ticket::id_in(code) else { return Ok(None) };
        Ok(self.store.get::<Ticket>(id).await?.filter(|ticket| ticket.has_code(code)))
    }

    async fn bought_by(&self, words: &Words, paging: Paging) -> Result<Vec<Reservation>, Error> {
        let (console, dialect, most) = (self.store.console(), self.store.dialect, paging.rows_to_read());
        let paid =
            List { scopes: Scope::OF_ACCOUNTS, account: "account", filter: PAID_BEFORE, order: "t.id DESC", most };
        let accounts = match console.search(words, paid, paging.before).await? {
            Found::Rows(reservations) => return Ok(reservations),
            Found::Accounts(accounts) => serde_json::to_string(&accounts)?,
        };
        let theirs = dialect.then_find(("reservations", "t"), &[("account", dialect.element(None, Kind::Text))]);
        // The index by account gives the ids, so only the newest rows are read. The limit keeps the two steps apart.
        let ids = format!(
            "SELECT t.id FROM {} {theirs} WHERE t.id < $2 ORDER BY t.id DESC LIMIT {}",
            dialect.elements(),
            i64::MAX
        );
        let newest = format!(
            "SELECT t.id AS found FROM ({ids}) t WHERE (SELECT payment FROM reservations WHERE id = t.id) IS NOT NULL
             ORDER BY t.id DESC LIMIT $3"
        );
        console.rows(&newest, &[Str(&accounts), Int(paging.before), Int(most as i64)]).await
    }
}

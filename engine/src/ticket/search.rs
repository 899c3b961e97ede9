//! Finding orders for the console.

use usher_domain::{
    Caller, Page, PageQuery, Text,
    account::Account,
    ticket::{Order, Ticket},
};

use crate::{
    Engine, Outcome,
    account::NAMES,
    store::Param::{Int, Str},
};

/// An order with its buyer, for the console.
#[derive(Clone, Debug)]
pub struct Sold {
    pub order: Order,
    pub name: Text,
    pub email: Option<Text>,
}

impl Engine {
    /// Paid orders by a ticket's code, or by part of the buyer's name or address. No words find all.
    pub async fn search_orders(&self, caller: &Caller, words: &str, query: PageQuery) -> Outcome<Page<Sold>> {
        caller.organiser()?;
        let page = if let Some(ticket) = self.ticket_with_code(words).await? {
            self.page_of_orders("id = $3", &[Int(ticket.reservation.0)], query).await?
        } else if words.trim().is_empty() {
            self.page_of_orders("payment IS NOT NULL", &[], query).await?
        } else {
            let search = self.store.dialect.search(words);
            let named = search.within(NAMES, "$3");
            let buyer =
                format!("payment IS NOT NULL AND EXISTS (SELECT 1 FROM accounts a WHERE a.id = t.account AND {named})");
            self.page_of_orders(&buyer, &[Str(&search.pattern)], query).await?
        };
        let buyers = self.store.index::<Account>(page.contents.iter().map(|order| order.user_id)).await?;
        Ok(page.map(|order| {
            let buyer = buyers.get(&order.user_id);
            let name = buyer.map(|buyer| buyer.name.clone()).unwrap_or_default();
            Sold { name, email: buyer.and_then(|buyer| buyer.email.clone()), order }
        }))
    }

    async fn ticket_with_code(&self, code: &str) -> Outcome<Option<Ticket>> {
        let Some(id) = Ticket::id_in(code) else { return Ok(None) };
        Ok(self.store.get::<Ticket>(id).await?.filter(|ticket| ticket.has_code(code)))
    }

    /// `filter` numbers its parameters from `$3`.
    async fn page_of_orders(
        &self,
        filter: &str,
        more: &[crate::store::Param<'_>],
        query: PageQuery,
    ) -> Outcome<Page<Order>> {
        let paging = query.check()?;
        let params = [&[Int(paging.before), Int(paging.rows_to_read() as i64)], more].concat();
        let reservations =
            self.store.select(&format!("WHERE id < $1 AND {filter} ORDER BY id DESC LIMIT $2"), &params).await?;
        Ok(paging.page(self.as_orders(&reservations).await?, |order| order.key.0))
    }
}

//! Card payments and returns that an organiser should know of.

use usher_domain::{
    AccountId, Caller, Instant, Text, Won,
    funding::{CardPayment, CardReturn, CardState, ReturnState},
};

use crate::{Engine, Outcome};

#[derive(Clone, Debug)]
pub struct CardTrouble {
    /// The `orderId` to look for in Toss's own console.
    pub reference: Text,
    pub account: AccountId,
    pub amount: Won,
    pub payment: CardState,
    /// Set when the trouble is with sending money back.
    pub back: Option<ReturnState>,
    pub cause: Option<Text>,
    pub at: Instant,
}

impl Engine {
    /// The latest payments and returns that the gateway left open or got wrong, and returns that it refused.
    pub async fn card_troubles(&self, caller: &Caller) -> Outcome<Vec<CardTrouble>> {
        caller.organiser()?;
        let payments = "WHERE trouble IS NOT NULL AND state <> 'FAILED' ORDER BY state = 'OPEN', id DESC LIMIT 100";
        let payments = self.store.select::<CardPayment>(payments, &[]).await?;
        let returns = "WHERE trouble IS NOT NULL ORDER BY state = 'REFUSED', id DESC LIMIT 100";
        let returns = self.store.select::<CardReturn>(returns, &[]).await?;
        let paid = self.store.index::<CardPayment>(returns.iter().map(|back| back.payment).collect::<Vec<_>>()).await?;
        let of_return = |CardReturn { payment, amount, state, trouble, created_at, .. }| {
            let payment = CardTrouble::from(paid.get(&payment)?.clone());
            Some(CardTrouble { amount, back: Some(state), cause: trouble, at: created_at, ..payment })
        };
        Ok(payments.into_iter().map(CardTrouble::from).chain(returns.into_iter().filter_map(of_return)).collect())
    }
}

impl From<CardPayment> for CardTrouble {
    fn from(CardPayment { reference, account, amount, state, trouble, created_at, .. }: CardPayment) -> Self {
        Self { reference, account, amount, payment: state, back: None, cause: trouble, at: created_at }
    }
}

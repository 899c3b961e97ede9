//! Money coming in by voucher and by card, and card money going back.

mod card;
mod card_return;
mod toss;
mod trouble;
mod voucher;

use futures_util::{StreamExt, stream};
pub use toss::Gateway;
pub use trouble::CardTrouble;
use usher_domain::{
    Code,
    funding::{CardPayment, CardReturn},
    state::Row,
};

use crate::{Engine, Outcome, scheduler::STEP_ROWS, store::Param::Int};

const CALLS_AT_ONCE: usize = 8;

impl Engine {
    /// Asks the gateway about whatever is still open. Each answer is recorded once, so any number of nodes may ask.
    pub(crate) async fn settle_cards(&self) -> Outcome<()> {
        if self.gateway.is_none() {
            return Ok(());
        }
        let payments = self.due::<CardPayment>().await?.into_iter().map(|payment| payment.id);
        each(payments.collect(), |id| self.settle_payment(id)).await?;
        let returns = self.due::<CardReturn>().await?.into_iter().map(|back| back.id);
        each(returns.collect(), |id| self.settle_return(id)).await.map(drop)
    }

    async fn due<R: Row>(&self) -> Outcome<Vec<R>> {
        let params = [Int(self.now().0), Int(STEP_ROWS as i64)];
        Ok(self.store.select("WHERE due_at <= $1 ORDER BY due_at LIMIT $2", &params).await?)
    }

    fn gateway(&self) -> Result<&Gateway, Code> {
        self.gateway.as_ref().ok_or(Code::TopUpDisabled)
    }
}

/// Does the work for a few at a time. One that fails does not cut the others short.
async fn each<I, T, F: Future<Output = Outcome<T>>>(ids: Vec<I>, work: impl Fn(I) -> F) -> Outcome<Vec<T>> {
    stream::iter(ids).map(work).buffer_unordered(CALLS_AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
}

//! Money coming in by voucher and by card, and card money going back.

mod card;
mod card_return;
mod returns;
mod toss;
mod voucher;

use std::time::Duration;

pub use returns::{Cancellation, Tally};
pub use toss::Gateway;
use usher_domain::{CardPaymentId, Code, Text, funding::CardPayment, state::Sequence};

use crate::{Engine, Outcome};

/// The longest that a request waits for the gateway, out of a hold of five minutes.
const PATIENCE: Duration = Duration::from_secs(8);

impl Engine {
    /// Without a query. A site that never has can skip whatever concerns cards.
    pub(crate) fn has_taken_cards(&self) -> bool {
        self.site.gateway.is_some() || self.views().last(Sequence::CardPayment) > 0
    }

    pub(crate) async fn stored_payment(&self, id: CardPaymentId) -> Outcome<CardPayment> {
        Ok(self.store.get(id).await?.ok_or(Code::ResourceNotFound)?)
    }

    /// The gateway that made a payment, or what an operator must do to have it.
    fn gateway_of(&self, payment: &CardPayment) -> Result<&Gateway, Text> {
        let gateway = self.gateway.as_ref().filter(|gateway| gateway.terms().name == payment.gateway);
        gateway.ok_or_else(|| format!("start Usher with --gateway {}", payment.gateway).into())
    }

    /// Waits a while for work at the gateway, which goes on if that is not enough or the caller hangs up.
    async fn wait_for(
        &self,
        patience: Duration,
        work: impl Future<Output = Outcome<()>> + Send + 'static,
    ) -> Outcome<()> {
        let work = self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(work));
        match tokio::time::timeout(patience, work).await {
            Ok(Ok(Some(outcome))) => outcome,
            // Its job sees it through.
            _ => Ok(()),
        }
    }
}

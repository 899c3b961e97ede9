//! Taking unspent card money back to the gateway.

use usher_domain::{
    Caller, EntryId, Refusal, Text, Won,
    funding::{self, CardMoney, CardPayment, CardReturn, ReturnState, SentBack},
    wallet::Wallet,
};

use super::{
    each,
    toss::{Failure, Gateway},
};
use crate::{Engine, Outcome, store::Param::Str};

impl Engine {
    pub async fn card_money(&self, caller: &Caller) -> Outcome<CardMoney> {
        let account = caller.account()?;
        let (wallet, confirming, sending) = tokio::try_join!(
            async { Ok(self.store.get::<Wallet>(account).await?) },
            self.confirming_payments(caller),
            async { Ok(self.store.owned::<CardReturn>(account, "due_at IS NOT NULL", None).await?) },
        )?;
        Ok(CardMoney {
            unspent: wallet.map_or(Won::ZERO, |wallet| wallet.card),
            confirming: confirming.iter().map(|payment| payment.amount).sum(),
            sending: SentBack::of(&sending).sending,
        })
    }

    /// Sends the caller's unspent card money back, to 100 payments at most.
    pub async fn send_back(&self, caller: &Caller) -> Outcome<SentBack> {
        let account = caller.account()?.to_string();
        self.limits.guess(format!("card return {account}"))?;
        let open = "WHERE account = $1 AND state = 'PAID' AND returned < amount ORDER BY id DESC LIMIT 100";
        let payments = self.store.select::<CardPayment>(open, &[Str(&account)]).await?;
        let payments: Vec<_> = payments.iter().map(|payment| payment.id).collect();
        let returns = self.write(caller, move |world, caller| funding::send_back(world, caller, &payments)).await?;
        Ok(SentBack::of(&each(returns, |id| self.deliver_return(id)).await?))
    }

    pub(super) async fn settle_return(&self, id: EntryId) -> Outcome<()> {
        if self.submit(move |world| funding::take_return(world, id)).await? {
            self.deliver_return(id).await?;
        }
        Ok(())
    }

    async fn deliver_return(&self, id: EntryId) -> Outcome<CardReturn> {
        let lacks = |what| Refusal::unexpected(format_args!("card return {id} has no {what}"));
        let back = self.store.get::<CardReturn>(id).await?.ok_or_else(|| lacks("row"))?;
        if back.state != ReturnState::Sending {
            return Ok(back);
        }
        let payment = self.store.get::<CardPayment>(back.payment).await?.ok_or_else(|| lacks("payment"))?;
        let (key, name) = (
            payment.gateway_key.ok_or_else(|| lacks("key at the gateway"))?,
            format!("return-{id}-{}", payment.reference),
        );
        let answer = cancel_once(self.gateway()?, &key, back.amount, &name).await;
        let (state, trouble) = answer.unwrap_or_else(|failure| (ReturnState::Sending, Some(failure.cause())));
        self.submit(move |world| funding::record_return(world, id, state, trouble.clone())).await
    }
}

async fn cancel_once(
    gateway: &Gateway,
    key: &str,
    amount: Won,
    name: &str,
) -> Result<(ReturnState, Option<Text>), Failure> {
    // Toss forgets an idempotency key after 15 days, but not a cancellation.
    if gateway.look_up(key).await?.has_cancel(name) {
        return Ok((ReturnState::Sent, None));
    }
    match gateway.cancel(key, amount, name).await {
        Err(Failure::Refused(code)) if !gateway.look_up(key).await?.has_cancel(name) => {
            Ok((ReturnState::Refused, Some(code)))
        }
        Ok(_) | Err(Failure::Refused(_)) => Ok((ReturnState::Sent, None)),
        Err(unknown) => Err(unknown),
    }
}

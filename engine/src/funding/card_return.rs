//! Taking a return to the gateway, exactly once.

use usher_domain::{
    Caller, Code, EntryId, Text,
    funding::{self, CardPayment, CardReturn, ReturnOutcome, ReturnReport, ReturnState, SentBack},
};

use super::{
    PATIENCE,
    toss::{Failure, Gateway, Payment},
};
use crate::{Engine, Outcome, job::each, store::Param::Str};

const RETURNS_AT_ONCE: usize = 8;

impl Engine {
    /// Sends the caller's unspent card money back, to 100 payments at most.
    pub async fn send_back(&self, caller: &Caller) -> Outcome<SentBack> {
        let account = caller.account()?.to_string();
        self.limits.guess(format!("card return {account}"))?;
        let open = "WHERE account = $1 AND state = 'PAID' AND returned + spent < amount ORDER BY id DESC LIMIT 100";
        let payments = self.store.select::<CardPayment>(open, &[Str(&account)]).await?;
        let payments: Vec<_> = payments.iter().map(|payment| payment.id).collect();
        let returns = self.write(caller, move |world, caller| funding::send_back(world, caller, &payments)).await?;

        let (engine, ids) = (self.clone(), returns.clone());
        let work = async move { each(ids, RETURNS_AT_ONCE, |id| engine.send_return(id)).await.map(drop) };
        self.wait_for(PATIENCE, work).await?;
        Ok(SentBack::of(&self.store.index::<CardReturn>(returns).await?.into_values().collect::<Vec<_>>()))
    }

    /// Says whether the return is over.
    pub(crate) async fn send_return(&self, id: EntryId) -> Outcome<bool> {
        let back = self.store.get::<CardReturn>(id).await?.ok_or(Code::ResourceNotFound)?;
        if back.state != ReturnState::Sending {
            return Ok(true);
        }
        let payment = self.stored_payment(back.payment).await?;
        let report = match self.gateway_of(&payment) {
            Ok(gateway) => cancel_once(gateway, &payment, &back).await.unwrap_or_else(unknown),
            Err(cure) => unknown(Failure::Unanswered(cure)),
        };
        let is_over = matches!(report.outcome, ReturnOutcome::Sent { .. } | ReturnOutcome::Refused(_));
        self.submit(move |world| funding::record_return(world, id, &report)).await.map(|()| is_over)
    }
}

async fn cancel_once(gateway: &Gateway, payment: &CardPayment, back: &CardReturn) -> Result<ReturnReport, Failure> {
    let key = payment.gateway_key.as_ref().ok_or_else(|| Failure::Unanswered("the payment has no key".into()))?;
    let name = format!("return-{}-{}", back.id, payment.reference);
    // Toss forgets an idempotency key after 15 days, but not a cancellation.
    if let Some(report) = carried_out(&gateway.look_up(key).await?, &name) {
        return Ok(report);
    }
    let failure = match gateway.cancel(key, back.amount, &name, back.errors).await {
        Ok(answer) => {
            return carried_out(&answer, &name).ok_or_else(|| Failure::Unanswered("no cancellation is listed".into()));
        }
        Err(failure @ Failure::Unanswered(_)) => return Err(failure),
        Err(failure) => failure,
    };
    let throttled = matches!(failure, Failure::Throttled(_));
    let found = gateway.look_up(key).await.map_err(|other| if throttled { failure.clone() } else { other })?;
    let outcome = match failure {
        Failure::Refused(code) => ReturnOutcome::Refused(code),
        // Toss would repeat this error for as long as it knows the request's key.
        passing => ReturnOutcome::NotDone { errors: back.errors, cause: passing.cause() },
    };
    Ok(carried_out(&found, &name).unwrap_or(ReturnReport {
        outcome,
        at_gateway: Some(found.balance_amount),
        throttled,
    }))
}

/// How the cancellation with this name stands, if the gateway has it.
fn carried_out(payment: &Payment, name: &str) -> Option<ReturnReport> {
    let cancel = payment.cancel_named(name)?;
    let status: Text = cancel.cancel_status.clone().unwrap_or_else(|| "DONE".into());
    let (outcome, at_gateway) = match &*status {
        "DONE" => (ReturnOutcome::Sent { reference: cancel.transaction_key.clone() }, Some(payment.balance_amount)),
        "ABORTED" => (ReturnOutcome::Refused(status), Some(payment.balance_amount)),
        _ => (ReturnOutcome::Unknown(status), None),
    };
    Some(ReturnReport { outcome, at_gateway, throttled: false })
}

fn unknown(failure: Failure) -> ReturnReport {
    let throttled = matches!(failure, Failure::Throttled(_));
    ReturnReport { outcome: ReturnOutcome::Unknown(failure.cause()), at_gateway: None, throttled }
}

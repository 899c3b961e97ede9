//! Taking a card payment from its window to its outcome. Calls to the gateway fall between transactions.

use std::time::Duration;

use usher_domain::{
    Caller, CardPaymentId, Code, Decision, Fault, Refusal, ReservationId, Won, World,
    funding::{self, CardPayment, CardReturn, CardState, Checkout, Comeback, Verdict},
    job::{self, Attempt, Job},
    queue,
    wallet::ChargeForm,
};

use super::{
    PATIENCE,
    toss::{self, Failure},
};
use crate::{Engine, Outcome};

/// How long a page waits to learn whether its buyer has agreed in a window that they then closed.
const GLANCE: Duration = Duration::from_secs(2);

impl Engine {
    /// For a buyer whose turn it is.
    pub async fn charge_card(&self, caller: &Caller, form: ChargeForm) -> Outcome<Checkout> {
        self.note_activity(caller).await;
        self.open_window(caller, move |world, caller| {
            queue::admitted(world, caller)?;
            funding::open_top_up(world, caller, &form)
        })
        .await
    }

    /// From the account page.
    pub async fn top_up_by_card(&self, caller: &Caller, form: ChargeForm) -> Outcome<Checkout> {
        self.open_window(caller, move |world, caller| funding::open_top_up(world, caller, &form)).await
    }

    /// Asks for what the wallet lacks for a hold. The confirmation then pays for the hold.
    pub async fn pay_by_card(&self, caller: &Caller, id: ReservationId) -> Outcome<Checkout> {
        self.note_activity(caller).await;
        self.open_window(caller, move |world, caller| funding::open_checkout(world, caller, id)).await
    }

    /// The buyer is back from the gateway. This needs no sign-in: a card's app may come back in another browser.
    pub async fn come_back(&self, comeback: &Comeback) -> Outcome<CardPayment> {
        let payment = self.payment_with_reference(&comeback.order_id).await?;
        let id = payment.id;
        if !payment.matches(comeback) {
            return Err(Code::ResourceNotFound.into());
        }
        if !payment.is_pending() || self.limits.guess(format!("card payment {id}")).is_err() {
            return Ok(payment);
        }
        let engine = self.clone();
        self.wait_for(PATIENCE, async move { engine.confirm(&payment).await.map(drop) }).await?;
        self.stored_payment(id).await
    }

    /// Asks the gateway now, and not at the job's next look, whether the caller has agreed in a payment's window.
    pub async fn follow_up_window(&self, caller: &Caller, id: CardPaymentId) -> Outcome<()> {
        let payment = self.card_payment(caller, id).await?;
        if payment.state != CardState::Open || self.limits.guess(format!("card look {id}")).is_err() {
            return Ok(());
        }
        let engine = self.clone();
        let work = async move {
            if let Some((gateway, key)) = engine.gateway_of(&payment).ok().zip(payment.gateway_key.as_ref())
                && gateway.look_up(key).await.is_ok_and(|found| found.awaits_confirmation())
            {
                engine.confirm(&payment).await?;
            }
            Ok(())
        };
        self.wait_for(GLANCE, work).await
    }

    /// For its owner or an organiser.
    pub async fn card_payment(&self, caller: &Caller, id: CardPaymentId) -> Outcome<CardPayment> {
        caller.known()?;
        let payment = self.stored_payment(id).await?;
        caller.may_see(payment.account)?;
        Ok(payment)
    }

    /// For whoever has its order number, which holds a secret.
    pub async fn payment_with_reference(&self, reference: &str) -> Outcome<CardPayment> {
        let payment = self.stored_payment(CardPayment::id_in(reference).ok_or(Code::ResourceNotFound)?).await?;
        Ok(payment.has_reference(reference).then_some(payment).ok_or(Code::ResourceNotFound)?)
    }

    /// Whether a payment at checkout came too late for its seats, and so was to go back.
    pub async fn has_missed_its_seats(&self, payment: &CardPayment) -> Outcome<bool> {
        if payment.state != CardState::Paid || payment.spent > Won::ZERO {
            return Ok(false);
        }
        let returns = self.store.owned::<CardReturn>(payment.account, "reason = 'NO_SEATS'", None).await?;
        Ok(returns.iter().any(|back| back.payment == payment.id))
    }

    /// The caller's payments whose outcome is open.
    pub async fn pending_payments(&self, caller: &Caller) -> Outcome<Vec<CardPayment>> {
        caller.known()?;
        match caller.account() {
            Ok(account) if self.has_taken_cards() => Ok(self.store.owned(account, "job IS NOT NULL", None).await?),
            _ => Ok(Vec::new()),
        }
    }

    /// The job of a payment whose buyer did not come back, or whose confirmation went unanswered.
    /// Says whether the gateway answered.
    pub(crate) async fn check_payment(&self, id: CardPaymentId, job: &Job) -> Outcome<bool> {
        let payment = self.submit(move |world| funding::review(world, id)).await?;
        if !payment.is_pending() {
            return Ok(true);
        }
        let cause = match (self.gateway_of(&payment), &payment.gateway_key) {
            (Ok(gateway), Some(key)) => {
                return match gateway.look_up(key).await {
                    Ok(found) if found.awaits_confirmation() => self.confirm(&payment).await,
                    answer => self.record_verdict(id, toss::verdict(answer)).await,
                };
            }
            (Ok(_), None) => job.error.clone().unwrap_or_else(|| "the gateway made no window".into()),
            (Err(cure), _) => cure,
        };
        let (job, attempt) = (job.clone(), Attempt::Failed(cause));
        self.submit(move |world| job::finish(world, &job, &attempt)).await.map(|()| false)
    }

    async fn open_window(
        &self,
        caller: &Caller,
        rule: impl Fn(&mut World, &Caller) -> Decision<CardPaymentId> + Send + 'static,
    ) -> Outcome<Checkout> {
        self.limits.guess(format!("card window {}", caller.account()?))?;
        let mut payment = self.stored_payment(self.write(caller, rule).await?).await?;
        // A repeated request finds the window made, or the payment over.
        if payment.state == CardState::Open && payment.checkout_url.is_none() {
            payment = self.make_window(caller, &payment).await?;
        }
        let outcome = || format!("{}/card-payments/{}", self.site.public_url, payment.id).into();
        Ok(Checkout { checkout_url: payment.checkout_url.clone().unwrap_or_else(outcome) })
    }

    async fn make_window(&self, caller: &Caller, payment: &CardPayment) -> Outcome<CardPayment> {
        let id = payment.id;
        let gateway = self.gateway_of(payment).or(Err(Code::TopUpDisabled))?;
        let name = match payment.reservation {
            Some(_) => caller.lang.pick("공연 티켓", "Concert tickets"),
            None => caller.lang.pick("지갑 충전", "Wallet top-up"),
        };
        let answer = tokio::time::timeout(PATIENCE, gateway.open(payment, name, &self.site.public_url)).await;
        let failure = match answer.unwrap_or_else(|_| Err(Failure::timed_out())) {
            Ok(window) => {
                return self.submit(move |world| funding::record_window(world, id, &window.key, &window.url)).await;
            }
            Err(failure) => failure,
        };
        let refusal: Refusal = match &failure {
            Failure::Refused(code) => Fault::new(
                format!("결제사가 이 결제를 받지 않았습니다 ({code})."),
                format!("The card gateway did not accept this payment ({code})."),
            )
            .at("amount"),
            _ => Code::GatewayUnavailable.into(),
        };
        let cause = failure.cause();
        self.submit(move |world| funding::record_no_window(world, id, &cause)).await?;
        Err(refusal)
    }

    /// Says whether the gateway answered.
    async fn confirm(&self, payment: &CardPayment) -> Outcome<bool> {
        let id = payment.id;
        let (Ok(gateway), Some(key)) = (self.gateway_of(payment), &payment.gateway_key) else { return Ok(false) };
        let mut failure = None;
        if self.submit(move |world| funding::begin_confirming(world, id)).await? {
            match gateway.confirm(key, payment).await {
                Err(error) => failure = Some(error.cause()),
                confirmed => return self.record_verdict(id, toss::verdict(confirmed)).await,
            }
        }
        // An error is no verdict: this confirmation or another may have gone through.
        let verdict = match (gateway.look_up(key).await, failure) {
            (Ok(found), Some(cause)) if found.awaits_confirmation() => Verdict::Unknown(cause),
            (answer, _) => toss::verdict(answer),
        };
        self.record_verdict(id, verdict).await
    }

    async fn record_verdict(&self, id: CardPaymentId, verdict: Verdict) -> Outcome<bool> {
        let answered = !matches!(verdict, Verdict::Unknown(_));
        self.submit(move |world| funding::record_verdict(world, id, &verdict)).await.map(|_| answered)
    }
}

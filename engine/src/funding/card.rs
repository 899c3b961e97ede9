//! Taking a card payment from its window to the wallet. Calls to the gateway fall between transactions.

use usher_domain::{
    Caller, CardPaymentId, Code, Decision, Fault, ReservationId, World,
    funding::{self, CardPayment, Checkout, Comeback, Verdict},
    queue,
    wallet::ChargeForm,
};

use super::toss::{self, Failure};
use crate::{Engine, Outcome};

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
        self.open_window(caller, move |world, caller| funding::open_shortfall(world, caller, id)).await
    }

    /// The buyer is back from the gateway. This needs no sign-in: a card's app may come back in another browser.
    pub async fn come_back(&self, comeback: &Comeback) -> Outcome<CardPayment> {
        let id = CardPayment::id_in(&comeback.order_id).ok_or(Code::ResourceNotFound)?;
        let payment = self.store.get::<CardPayment>(id).await?.filter(|payment| payment.matches(comeback));
        let payment = payment.ok_or(Code::ResourceNotFound)?;
        if !payment.is_pending() || self.limits.guess(format!("card payment {id}")).is_err() {
            return Ok(payment);
        }
        self.confirm(&payment, &comeback.payment_key).await
    }

    /// For its owner or an organiser.
    pub async fn card_payment(&self, caller: &Caller, id: CardPaymentId) -> Outcome<CardPayment> {
        caller.known()?;
        let payment = self.store.get::<CardPayment>(id).await?.ok_or(Code::ResourceNotFound)?;
        caller.may_see(payment.account)?;
        Ok(payment)
    }

    /// The caller's payments that the gateway has yet to answer for.
    pub async fn confirming_payments(&self, caller: &Caller) -> Outcome<Vec<CardPayment>> {
        Ok(self.store.owned(caller.account()?, "state = 'CONFIRMING'", None).await?)
    }

    /// Finishes a payment whose buyer did not come back, or whose confirmation went unanswered.
    pub(super) async fn settle_payment(&self, id: CardPaymentId) -> Outcome<()> {
        let Some(payment) = self.submit(move |world| funding::take_payment(world, id)).await? else { return Ok(()) };
        let Some(key) = &payment.gateway_key else { return Ok(()) };
        match self.gateway()?.look_up(key).await {
            Ok(found) if found.awaits_confirmation() => self.confirm(&payment, key).await?,
            answer => self.record_verdict(id, toss::verdict(answer)).await?,
        };
        Ok(())
    }

    async fn open_window(
        &self,
        caller: &Caller,
        rule: impl Fn(&mut World, &Caller) -> Decision<CardPaymentId> + Send + 'static,
    ) -> Outcome<Checkout> {
        self.limits.guess(format!("card window {}", caller.account()?))?;
        let id = self.write(caller, rule).await?;
        let (payment, site) = (self.card_payment(caller, id).await?, &self.site.public_url);
        // A repeated request finds the window made, or the payment over.
        if !payment.is_pending() {
            return Ok(Checkout { checkout_url: format!("{site}/card-payments/{id}").into() });
        }
        if let Some(checkout_url) = payment.checkout_url {
            return Ok(Checkout { checkout_url });
        }
        let name = match payment.reservation {
            Some(_) => caller.lang.pick("공연 티켓", "Concert tickets"),
            None => caller.lang.pick("지갑 충전", "Wallet top-up"),
        };
        match self.gateway()?.open(&payment, name, site).await {
            Ok((key, checkout_url)) => {
                let url = checkout_url.clone();
                self.submit(move |world| funding::record_window(world, id, &key, &url)).await?;
                Ok(Checkout { checkout_url })
            }
            Err(failure) => {
                let refusal = match &failure {
                    Failure::Unknown(_) => Code::Busy.into(),
                    Failure::Refused(code) if &**code == "BELOW_MINIMUM_AMOUNT" => Fault::new(
                        "카드로 결제하기에는 너무 적은 금액입니다. ‘내 티켓’에서 먼저 충전해 주세요.",
                        "This is too little for a card. Top up under My tickets first.",
                    )
                    .at("amount"),
                    Failure::Refused(code) => Fault::new(
                        format!("결제사가 이 결제를 받지 않았습니다 ({code})."),
                        format!("The card gateway did not accept this payment ({code})."),
                    )
                    .at("amount"),
                };
                self.record_verdict(id, Verdict::Unknown(failure.cause())).await?;
                Err(refusal)
            }
        }
    }

    async fn confirm(&self, payment: &CardPayment, key: &str) -> Outcome<CardPayment> {
        let (gateway, id) = (self.gateway()?, payment.id);
        if self.submit(move |world| funding::begin_confirming(world, id)).await?
            && let confirmed @ Ok(_) = gateway.confirm(key, payment).await
        {
            return self.record_verdict(id, toss::verdict(confirmed)).await;
        }
        // An error is no verdict: this confirmation or another may have gone through.
        self.record_verdict(id, toss::verdict(gateway.look_up(key).await)).await
    }

    async fn record_verdict(&self, id: CardPaymentId, verdict: Verdict) -> Outcome<CardPayment> {
        self.submit(move |world| funding::record_verdict(world, id, &verdict)).await
    }
}

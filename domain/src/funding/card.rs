//! Beginning a card payment. A hold has one at a time.

use crate::{
    AccountId, Caller, CardPaymentId, Code, Decision, EntryId, Fault, GatewayTerms, Instant, JobId, Lang,
    ReservationId, Text, TopUp, Won, World,
    job::{self, Attempt, Job, Task},
    queue,
    seating::Reservation,
    secret,
    state::Sequence,
    ticket,
    wallet::{ChargeForm, Wallet},
    wording::won,
};

words! {
    pub enum CardState {
        /// No confirmation was sent, so the card was not charged.
        Open,
        /// A confirmation may have been sent. Only the gateway knows whether the card was charged.
        Confirming,
        Paid,
        /// Declined, abandoned or voided.
        Failed,
        /// The gateway took money, but not what was asked. Nothing is credited; an organiser must look.
        Disputed,
    }
}

row! {
    CardPayment in "card_payments" (id: CardPaymentId) {
        gateway: Text,
        /// Its order number at the gateway: the id, a dash and a secret.
        reference: Text,
        account: AccountId,
        amount: Won,
        /// The hold that it pays for. `None` for a top-up.
        reservation: Option<ReservationId>,
        state: CardState,
        /// The gateway's own key for it, from when it made the window.
        gateway_key: Option<Text>,
        checkout_url: Option<Text>,
        /// How often the request for a window has failed.
        errors: u32,
        entry: Option<EntryId>,
        /// The part that paid for its hold, and has not been refunded.
        spent: Won,
        /// What has gone back to the card, or is on its way.
        returned: Won,
        /// What the gateway last said that it holds.
        at_gateway: Option<Won>,
        created_at: Instant,
        /// While the outcome is open, the job that asks the gateway.
        job: Option<JobId>,
    }
}

wire! {
    pub struct Checkout {
        /// The gateway's payment window, to send the buyer to.
        pub checkout_url: Text,
    }
}

form! {
    /// What the buyer's browser brings back from the gateway. Anyone can write it, so it proves nothing.
    pub struct Comeback {
        pub order_id: String,
        pub payment_key: String,
        pub amount: Won,
    }
}

impl CardPayment {
    pub fn id_in(reference: &str) -> Option<CardPaymentId> {
        reference.split_once('-')?.0.parse().ok()
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.state, CardState::Open | CardState::Confirming)
    }

    pub fn has_reference(&self, reference: &str) -> bool {
        secret::digest(&*self.reference) == secret::digest(reference)
    }

    pub fn matches(&self, comeback: &Comeback) -> bool {
        self.has_reference(&comeback.order_id)
            && self
                .gateway_key
                .as_ref()
                .is_some_and(|key| secret::digest(&**key) == secret::digest(&comeback.payment_key))
            && self.amount == comeback.amount
    }

    /// When to ask the gateway again while nothing is wrong: less often as it ages.
    pub(super) fn next_look(&self, now: Instant) -> Instant {
        now.plus_seconds((now.millis_since(self.created_at) / 4_000).max(30))
    }

    /// Tells its job how an attempt ended.
    pub(super) fn report(&self, world: &mut World, attempt: Attempt) -> Decision<()> {
        self.job.map_or(Ok(()), |job| job::record(world, job, attempt))
    }

    /// Stores its outcome, which also ends its job.
    pub(super) fn end(self, world: &mut World, state: CardState, attempt: Attempt) -> Decision<Self> {
        self.report(world, attempt)?;
        let payment = Self { state, job: None, checkout_url: None, ..self };
        world.put(payment.clone());
        Ok(payment)
    }
}

/// What a card pays at checkout: what the wallet lacks, or the gateway's minimum if that is more.
/// `None` when the wallet is enough, or the whole price is below that minimum.
pub fn card_charge(gateway: &GatewayTerms, price: Won, balance: Won) -> Option<Won> {
    (balance < price && gateway.minimum <= price).then(|| (price - balance).max(gateway.minimum))
}

pub fn open_top_up(world: &mut World, caller: &Caller, form: &ChargeForm) -> Decision<CardPaymentId> {
    let account = caller.account()?;
    let gateway =
        world.site.gateway.as_ref().filter(|_| world.site.top_up == TopUp::Card).ok_or(Code::TopUpDisabled)?;
    Ok(open(world, gateway, account, form.check()?, None))
}

pub fn open_checkout(world: &mut World, caller: &Caller, id: ReservationId) -> Decision<CardPaymentId> {
    let account = caller.account()?;
    let gateway = world.site.gateway.as_ref().ok_or(Code::TopUpDisabled)?;
    world.want::<Wallet>(&account);
    let reservation = Reservation::own(world, caller, id)?;
    if reservation.payment.is_some() {
        return Err(Code::AlreadyPaid.into());
    }
    queue::admitted(world, caller)?.admits(account, Some(reservation.concert))?;
    ticket::payable(world, &reservation)?;
    make_way(world, &reservation)?;
    let balance = world.require::<Wallet>(&account)?.balance;
    let Some(amount) = card_charge(gateway, reservation.amount, balance) else {
        let least = |lang| won(gateway.minimum.0, lang);
        let fault = match balance < reservation.amount {
            true => Fault::new(
                format!("카드는 {}부터 결제할 수 있습니다.", least(Lang::Korean)),
                format!("A card pays {} or more.", least(Lang::English)),
            ),
            false => Fault::new("잔액으로 결제할 수 있습니다.", "The balance already covers this."),
        };
        return Err(fault.at("amount").into());
    };
    let payment = open(world, gateway, account, amount, Some(id));
    world.put(Reservation { card_payment: Some(payment), ..reservation });
    Ok(payment)
}

/// Before another payment of a hold: refuses while the last may have been charged, and otherwise voids it.
pub(crate) fn make_way(world: &mut World, hold: &Reservation) -> Decision<()> {
    match void_window(world, hold)? {
        Some(CardState::Confirming) => Err(Code::PaymentInProgress.into()),
        _ => Ok(()),
    }
}

/// Voids the hold's card payment if it was not confirmed, and says how it stood.
pub(crate) fn void_window(world: &mut World, hold: &Reservation) -> Decision<Option<CardState>> {
    let Some(id) = hold.card_payment else { return Ok(None) };
    let payment = world.require::<CardPayment>(&id)?;
    let state = payment.state;
    if state == CardState::Open {
        payment.end(world, CardState::Failed, Attempt::Done)?;
    }
    Ok(Some(state))
}

/// Gives the payment as it then stands. Of two windows for one payment, the first is kept.
pub fn record_window(world: &mut World, id: CardPaymentId, key: &Text, url: &Text) -> Decision<CardPayment> {
    let payment = world.require::<CardPayment>(&id)?;
    if payment.state != CardState::Open || payment.gateway_key.is_some() {
        return Ok(payment);
    }
    if payment.errors > 0 {
        payment.report(world, Attempt::Later(payment.next_look(world.now)))?;
    }
    let payment = CardPayment { gateway_key: Some(key.clone()), checkout_url: Some(url.clone()), ..payment };
    world.put(payment.clone());
    Ok(payment)
}

/// The gateway made no window. The console shows why until the payment is over.
pub fn record_no_window(world: &mut World, id: CardPaymentId, cause: &Text) -> Decision<()> {
    let payment = world.require::<CardPayment>(&id)?;
    if payment.state == CardState::Open && payment.gateway_key.is_none() {
        payment.report(world, Attempt::Failed(cause.clone()))?;
        world.put(CardPayment { errors: payment.errors + 1, ..payment });
    }
    Ok(())
}

fn open(
    world: &mut World,
    gateway: &GatewayTerms,
    account: AccountId,
    amount: Won,
    reservation: Option<ReservationId>,
) -> CardPaymentId {
    let id = CardPaymentId(world.next(Sequence::CardPayment));
    let job = Job::new(world, Task::CardPayment { payment: id }, Some(account));
    let payment = CardPayment {
        id,
        gateway: gateway.name.clone(),
        reference: format!("{id}-{}", secret::generate(world.rng)).into(),
        account,
        amount,
        reservation,
        state: CardState::Open,
        gateway_key: None,
        checkout_url: None,
        errors: 0,
        entry: None,
        spent: Won::ZERO,
        returned: Won::ZERO,
        at_gateway: None,
        created_at: world.now,
        job: Some(job.id),
    };
    world.insert(Job { due_at: Some(payment.next_look(world.now)), ..job });
    world.insert(payment);
    id
}

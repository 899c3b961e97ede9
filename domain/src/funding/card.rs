//! Card payments. The gateway charges a card only when Usher confirms, and Usher writes that down first.

use super::next_look;
use crate::{
    AccountId, Caller, CardPaymentId, Code, Decision, EntryId, Fault, Instant, ReservationId, Stop, Text, TopUp, Won,
    World, queue,
    seating::Reservation,
    secret,
    state::Sequence,
    ticket,
    wallet::{self, ChargeForm, Wallet},
};

/// Toss keeps a window open for 30 minutes, and then waits 10 for the confirmation.
const WINDOW_SECONDS: i64 = 3_600;

words! {
    pub enum CardState {
        /// No confirmation was sent, so the card was not charged.
        Open,
        /// A confirmation may have been sent. Only the gateway knows whether the card was charged.
        Confirming,
        Paid,
        Failed,
        /// The gateway took money, but not what was asked. Nothing is credited; an organiser must look.
        Disputed,
    }
}

row! {
    CardPayment in "card_payments" (id: CardPaymentId) {
        /// The gateway's `orderId`: the id, a dash and a secret.
        reference: Text,
        account: AccountId,
        amount: Won,
        /// The hold that it pays for.
        reservation: Option<ReservationId>,
        state: CardState,
        /// The gateway's `paymentKey`, from when it made the window.
        gateway_key: Option<Text>,
        checkout_url: Option<Text>,
        entry: Option<EntryId>,
        /// What has gone back to the card, or is on its way.
        returned: Won,
        created_at: Instant,
        /// When the gateway is next asked, while the outcome is open.
        due_at: Option<Instant>,
        trouble: Option<Text>,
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

/// What the gateway said of a payment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds this much for this order.
    Taken { reference: Text, amount: Won, currency: Text },
    /// It took nothing, and never will.
    Ended(Text),
    /// It has taken nothing so far.
    Waiting,
    /// It did not say.
    Unknown(Text),
}

impl CardPayment {
    pub fn id_in(reference: &str) -> Option<CardPaymentId> {
        reference.split_once('-')?.0.parse().ok()
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.state, CardState::Open | CardState::Confirming)
    }

    pub fn matches(&self, comeback: &Comeback) -> bool {
        let same = |own: &str, brought: &str| secret::digest(own) == secret::digest(brought);
        same(&self.reference, &comeback.order_id)
            && self.gateway_key.as_ref().is_some_and(|key| same(key, &comeback.payment_key))
            && self.amount == comeback.amount
    }

    fn end(self, state: CardState, trouble: Option<Text>) -> Self {
        Self { state, trouble, due_at: None, checkout_url: None, ..self }
    }

    fn is_overdue(&self, now: Instant) -> bool {
        self.created_at.plus_seconds(WINDOW_SECONDS) <= now
    }
}

pub fn open_top_up(world: &mut World, caller: &Caller, form: &ChargeForm) -> Decision<CardPaymentId> {
    let account = payer(world, caller)?;
    Ok(open(world, account, form.check()?, None))
}

/// A payment of exactly what the wallet lacks for a hold.
pub fn open_shortfall(world: &mut World, caller: &Caller, id: ReservationId) -> Decision<CardPaymentId> {
    let account = payer(world, caller)?;
    world.want::<Wallet>(&account);
    let reservation = Reservation::own(world, caller, id)?;
    if reservation.payment.is_some() {
        return Err(Code::AlreadyPaid.into());
    }
    queue::admitted(world, caller)?.admits(account, Some(reservation.concert))?;
    ticket::payable(world, &reservation)?;
    let shortfall = reservation.amount - world.require::<Wallet>(&account)?.balance;
    if shortfall <= Won::ZERO {
        return Err(Fault::new("잔액으로 결제할 수 있습니다.", "The balance already covers this.").at("amount").into());
    }
    Ok(open(world, account, shortfall, Some(id)))
}

pub fn record_window(world: &mut World, id: CardPaymentId, key: &Text, url: &Text) -> Decision<()> {
    let payment = world.require::<CardPayment>(&id)?;
    if payment.state == CardState::Open {
        world.put(CardPayment { gateway_key: Some(key.clone()), checkout_url: Some(url.clone()), ..payment });
    }
    Ok(())
}

/// Gives a payment that is due to one node, which then asks the gateway about it.
pub fn take_payment(world: &mut World, id: CardPaymentId) -> Decision<Option<CardPayment>> {
    let (payment, now) = (world.require::<CardPayment>(&id)?, world.now);
    if payment.due_at.is_none_or(|due| now < due) {
        return Ok(None);
    }
    if payment.state == CardState::Open && payment.is_overdue(now) {
        let trouble = payment.trouble.clone();
        world.put(payment.end(CardState::Failed, trouble));
        return Ok(None);
    }
    world.put(CardPayment { due_at: Some(next_look(payment.created_at, now)), ..payment.clone() });
    Ok(Some(payment))
}

/// Whether to confirm now. A card is not charged for a hold that can no longer be paid.
pub fn begin_confirming(world: &mut World, id: CardPaymentId) -> Decision<bool> {
    let payment = world.require::<CardPayment>(&id)?;
    if !payment.is_pending() {
        return Ok(false);
    }
    if payment.reservation.is_none() || hold_of(world, &payment)?.is_some() {
        world.put(CardPayment { state: CardState::Confirming, ..payment });
        return Ok(true);
    }
    if payment.state == CardState::Open {
        world.put(payment.end(CardState::Failed, None));
    }
    Ok(false)
}

/// The only place where a card's money enters a wallet.
pub fn record_verdict(world: &mut World, id: CardPaymentId, verdict: &Verdict) -> Decision<CardPayment> {
    let payment = world.require::<CardPayment>(&id)?;
    let payment = match verdict {
        _ if matches!(payment.state, CardState::Paid | CardState::Disputed) => return Ok(payment),
        Verdict::Taken { reference, amount, currency } => {
            if (reference, *amount, &**currency) == (&payment.reference, payment.amount, "KRW") {
                credit(world, payment)?
            } else {
                payment.end(CardState::Disputed, Some(format!("{} {currency} ({reference})", amount.0).into()))
            }
        }
        _ if !payment.is_pending() => return Ok(payment),
        Verdict::Ended(cause) => payment.end(CardState::Failed, Some(cause.clone())),
        Verdict::Waiting if payment.is_overdue(world.now) => payment.end(CardState::Failed, None),
        Verdict::Waiting => CardPayment { trouble: None, ..payment },
        Verdict::Unknown(cause) => CardPayment { trouble: Some(cause.clone()), ..payment },
    };
    world.put(payment.clone());
    Ok(payment)
}

/// Pays for the hold too, so that the tickets do not depend on the buyer's browser coming back.
fn credit(world: &mut World, payment: CardPayment) -> Decision<CardPayment> {
    let entry = wallet::post_card(world, payment.account, payment.amount)?;
    if let Some(hold) = hold_of(world, &payment)?.filter(|hold| hold.amount <= entry.balance_after) {
        if let Some(token) = queue::token_of(world, hold.concert, hold.account)? {
            token.end(world);
        }
        ticket::issue(world, hold)?;
    }
    Ok(CardPayment { entry: Some(entry.id), ..payment.end(CardState::Paid, None) })
}

/// The hold that a payment is for, while it can be paid.
fn hold_of(world: &mut World, payment: &CardPayment) -> Decision<Option<Reservation>> {
    let Some(id) = payment.reservation else { return Ok(None) };
    let reservation = world.require::<Reservation>(&id)?;
    match ticket::payable(world, &reservation) {
        Err(Stop::Refused(_)) => Ok(None),
        payable => payable.map(|()| Some(reservation)),
    }
}

pub(super) fn payer(world: &World, caller: &Caller) -> Result<AccountId, Code> {
    let account = caller.account()?;
    (world.site.top_up == TopUp::Toss).then_some(account).ok_or(Code::TopUpDisabled)
}

fn open(world: &mut World, account: AccountId, amount: Won, reservation: Option<ReservationId>) -> CardPaymentId {
    let (id, now) = (CardPaymentId(world.next(Sequence::CardPayment)), world.now);
    let reference = format!("{id}-{}", secret::generate(world.rng)).into();
    world.insert(CardPayment {
        id,
        reference,
        account,
        amount,
        reservation,
        state: CardState::Open,
        gateway_key: None,
        checkout_url: None,
        entry: None,
        returned: Won::ZERO,
        created_at: now,
        due_at: Some(next_look(now, now)),
        trouble: None,
    });
    id
}

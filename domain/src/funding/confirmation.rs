//! Finishing a card payment. The gateway charges a card only when Usher confirms, and Usher writes that down first.

use super::{CardPayment, CardState, card_return::return_charge};
use crate::{
    CardPaymentId, Decision, Instant, Stop, Text, Won, World,
    account::Account,
    job::{Attempt, JobKind},
    queue,
    seating::Reservation,
    ticket,
    wallet::{self, Posting, Source},
};

/// By now a gateway has closed the window, and stopped waiting for the confirmation.
const WINDOW_SECONDS: i64 = 3_600;

/// What the gateway said of a payment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds this much for this order.
    Taken { reference: Text, amount: Won, currency: Text },
    /// It took nothing, and never will.
    Ended,
    /// It has taken nothing so far.
    Waiting,
    /// It did not say.
    Unknown(Text),
}

impl CardPayment {
    fn is_overdue(&self, now: Instant) -> bool {
        self.created_at.plus_seconds(WINDOW_SECONDS) <= now
    }
}

/// Voids a window that has no more use, and gives the payment as it then stands.
pub fn review(world: &mut World, id: CardPaymentId) -> Decision<CardPayment> {
    let payment = world.require::<CardPayment>(&id)?;
    if payment.state == CardState::Open && (payment.is_overdue(world.now) || !is_wanted(world, &payment)?) {
        return payment.end(world, CardState::Failed, Attempt::Done);
    }
    Ok(payment)
}

/// Whether to confirm now. A card is not charged for a hold that can no longer be paid.
pub fn begin_confirming(world: &mut World, id: CardPaymentId) -> Decision<bool> {
    let payment = review(world, id)?;
    if !payment.is_pending() || !is_wanted(world, &payment)? {
        return Ok(false);
    }
    if payment.state == CardState::Open {
        // If this node dies now, the job asks soon, however old the window is.
        payment.report(world, Attempt::Later(world.now.plus_seconds(JobKind::CardPayment.lease_seconds())))?;
        world.put(CardPayment { state: CardState::Confirming, ..payment });
    }
    Ok(true)
}

pub fn record_verdict(world: &mut World, id: CardPaymentId, verdict: &Verdict) -> Decision<CardPayment> {
    let payment = world.require::<CardPayment>(&id)?;
    let attempt = match verdict {
        _ if matches!(payment.state, CardState::Paid | CardState::Disputed) => return Ok(payment),
        Verdict::Taken { reference, amount, currency } => {
            if *reference == payment.reference && *amount == payment.amount && **currency == *"KRW" {
                return receive(world, payment);
            }
            let taken = format!("{} {currency} ({reference})", amount.0).into();
            return payment.end(world, CardState::Disputed, Attempt::Rejected(taken));
        }
        _ if !payment.is_pending() => return Ok(payment),
        Verdict::Waiting if !payment.is_overdue(world.now) => Attempt::Later(payment.next_look(world.now)),
        Verdict::Waiting | Verdict::Ended => return payment.end(world, CardState::Failed, Attempt::Done),
        Verdict::Unknown(cause) => Attempt::Failed(cause.clone()),
    };
    payment.report(world, attempt)?;
    Ok(payment)
}

/// The only place where a card's money comes in. It buys the hold here, so that the tickets do not depend on the
/// buyer's browser coming back, and if it buys nothing it goes back to the card.
fn receive(world: &mut World, payment: CardPayment) -> Decision<CardPayment> {
    let posting = match payment.reservation {
        Some(_) => Posting::of(Source::CardCheckout, payment.amount),
        None => Posting::of_card_money(Source::CardTopUp, payment.amount),
    };
    let entry = wallet::post(world, payment.account, posting)?;
    let hold = hold_of(world, &payment)?.filter(|hold| hold.amount <= entry.balance_after);
    let spent = if hold.is_some() { payment.amount } else { Won::ZERO };
    let payment = CardPayment { entry: Some(entry.id), spent, at_gateway: Some(payment.amount), ..payment };
    let payment = payment.end(world, CardState::Paid, Attempt::Done)?;
    match hold {
        Some(hold) => {
            if let Some(token) = queue::token_of(world, hold.concert, hold.account)? {
                token.end(world);
            }
            ticket::issue(world, hold, Some(&payment))?;
            Ok(payment)
        }
        None if payment.reservation.is_some() => return_charge(world, payment),
        None => Ok(payment),
    }
}

fn is_wanted(world: &mut World, payment: &CardPayment) -> Decision<bool> {
    match payment.reservation {
        Some(_) => Ok(hold_of(world, payment)?.is_some()),
        None => Ok(world.require::<Account>(&payment.account)?.erased_at.is_none()),
    }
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

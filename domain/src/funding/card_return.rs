//! Money going back to a card. It leaves the wallet first, so it cannot be spent on its way.

use super::{CardPayment, CardState};
use crate::{
    AccountId, Caller, CardPaymentId, Code, DateId, Decision, EntryId, Fault, Instant, JobId, ReservationId, Text,
    Timestamp, Won, World,
    job::{self, Attempt, Job, JobKind, Task},
    mail::{self, Recipient, Topic},
    wallet::{self, Posting, Source, Wallet},
};

words! {
    pub enum ReturnState {
        Sending,
        Sent,
        /// The gateway refused for good, and the money is in the wallet.
        Refused,
    }

    pub enum ReturnReason {
        Refund,
        DateCanceled,
        /// A charge at checkout that came too late for its hold.
        NoSeats,
        /// Card money from the wallet, at its owner's request.
        Unspent,
    }
}

row! {
    /// Known by the ledger's line that took the money out.
    CardReturn in "card_returns" (id: EntryId) {
        payment: CardPaymentId,
        account: AccountId,
        amount: Won,
        reason: ReturnReason,
        /// For refunded tickets, their date.
        date: Option<DateId>,
        state: ReturnState,
        /// How many of its requests the gateway answered with an error, and then did not carry out.
        errors: u32,
        /// The gateway's name for the return, once it is sent.
        reference: Option<Text>,
        /// The ledger's line that put a refused return back.
        reversal: Option<EntryId>,
        created_at: Instant,
        /// While it is being sent.
        job: Option<JobId>,
    }
}

wire! {
    pub struct ReturnRow {
        pub key: EntryId,
        pub user_id: AccountId,
        pub amount: Won,
        pub reason: ReturnReason,
        pub state: ReturnState,
        /// The order that the card had paid for, unless the money is from the wallet.
        pub reservation_id: Option<ReservationId>,
        /// The payment's order number at the gateway.
        pub payment_reference: Text,
        /// The gateway's name for the return, once it is sent.
        pub reference: Option<Text>,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub created_at: Timestamp,
    }

    #[derive(Copy, Default)]
    pub struct CardMoney {
        /// The part of the balance that can go back to the card.
        pub unspent: Won,
        /// Payments that the gateway has yet to answer for.
        pub confirming: Won,
        /// On its way back.
        pub sending: Won,
    }

    #[derive(Copy)]
    pub struct SentBack {
        pub sent: Won,
        /// Out of the wallet, and tried again until the gateway answers.
        pub sending: Won,
        /// In the wallet again.
        pub refused: Won,
    }
}

/// What came of taking a return to the gateway.
#[derive(Clone, Debug)]
pub struct ReturnReport {
    pub outcome: ReturnOutcome,
    /// What the gateway said that it still holds of the payment.
    pub at_gateway: Option<Won>,
    /// Whether it asked for fewer calls.
    pub throttled: bool,
}

#[derive(Clone, Debug)]
pub enum ReturnOutcome {
    Sent {
        reference: Option<Text>,
    },
    Refused(Text),
    /// The request that followed `errors` others got an error, and was not carried out. The next is a new request.
    NotDone {
        errors: u32,
        cause: Text,
    },
    /// It may have been carried out, so the next attempt repeats the same request.
    Unknown(Text),
}

impl ReturnRow {
    pub fn new(back: CardReturn, payment: &CardPayment) -> Self {
        Self {
            key: back.id,
            user_id: back.account,
            amount: back.amount,
            reason: back.reason,
            state: back.state,
            reservation_id: payment.reservation.filter(|_| back.reason != ReturnReason::Unspent),
            payment_reference: payment.reference.clone(),
            reference: back.reference,
            created_at: back.created_at.stamp(),
        }
    }
}

impl SentBack {
    pub fn of(returns: &[CardReturn]) -> Self {
        let sum = |state| returns.iter().filter(|back| back.state == state).map(|back| back.amount).sum();
        Self { sent: sum(ReturnState::Sent), sending: sum(ReturnState::Sending), refused: sum(ReturnState::Refused) }
    }
}

impl CardPayment {
    /// What card money from the wallet can go back to it. The rest is kept for refunds of its own order.
    fn room(&self) -> Won {
        let held = (self.amount - self.returned).min(self.at_gateway.unwrap_or(self.amount));
        if self.state == CardState::Paid { held - self.spent } else { Won::ZERO }
    }
}

/// Sends the card's part of a refund back to the payment that it came from.
pub(crate) fn return_refund(
    world: &mut World,
    payment: CardPaymentId,
    amount: Won,
    reason: ReturnReason,
    date: DateId,
) -> Decision<EntryId> {
    let payment = world.require::<CardPayment>(&payment)?;
    let back = begin(world, CardPayment { spent: payment.spent - amount, ..payment }, amount, reason)?;
    world.put(CardReturn { date: Some(date), ..back.clone() });
    Ok(back.id)
}

/// Sends back a whole charge that bought no seats.
pub(super) fn return_charge(world: &mut World, payment: CardPayment) -> Decision<CardPayment> {
    let (id, amount) = (payment.id, payment.amount);
    begin(world, payment, amount, ReturnReason::NoSeats)?;
    world.require(&id)
}

/// Spreads the unspent card money over `payments`, which come newest first because the oldest was spent first.
/// The returns are leased to this node, which sends them at once.
pub fn send_back(world: &mut World, caller: &Caller, payments: &[CardPaymentId]) -> Decision<Vec<EntryId>> {
    let account = caller.account()?;
    world.site.gateway.as_ref().ok_or(Code::TopUpDisabled)?;
    world.want::<Wallet>(&account);
    let payments = world.get_all::<CardPayment>(payments.iter().copied())?;
    let mut unspent = world.require::<Wallet>(&account)?.card;
    let mut returns = Vec::new();
    for payment in payments.into_iter().flatten().filter(|payment| payment.account == account) {
        let amount = unspent.min(payment.room());
        if amount > Won::ZERO {
            unspent = unspent - amount;
            let back = begin(world, payment, amount, ReturnReason::Unspent)?;
            job::take(world, back.job.as_slice())?;
            returns.push(back.id);
        }
    }
    if returns.is_empty() {
        let fault = Fault::new("카드로 돌려받을 금액이 없습니다.", "There is no unspent card money to send back.");
        return Err(fault.at("amount").into());
    }
    Ok(returns)
}

fn begin(world: &mut World, payment: CardPayment, amount: Won, reason: ReturnReason) -> Decision<CardReturn> {
    let posting = match reason {
        ReturnReason::Unspent => Posting::of_card_money(Source::CardReturn, -amount),
        _ => Posting::of(Source::CardReturn, -amount),
    };
    let id = wallet::post(world, payment.account, posting)?.id;
    let job = Job::new(world, Task::CardReturn { card_return: id }, Some(payment.account));
    let back = CardReturn {
        id,
        payment: payment.id,
        account: payment.account,
        amount,
        reason,
        date: None,
        state: ReturnState::Sending,
        errors: 0,
        reference: None,
        reversal: None,
        created_at: world.now,
        job: Some(job.id),
    };
    world.insert(job);
    world.insert(back.clone());
    world.put(CardPayment { returned: payment.returned + amount, ..payment });
    Ok(back)
}

/// Ends a return that keeps failing as if the gateway had refused it, for when it never will answer.
pub(crate) fn give_up_return(world: &mut World, id: EntryId, cause: Text) -> Decision<()> {
    record_return(
        world,
        id,
        &ReturnReport { outcome: ReturnOutcome::Refused(cause), at_gateway: None, throttled: false },
    )
}

pub fn record_return(world: &mut World, id: EntryId, report: &ReturnReport) -> Decision<()> {
    let mut back = world.require::<CardReturn>(&id)?;
    let Some(job) = back.job else { return Ok(()) };
    world.want::<Job>(&job);
    let mut payment = world.require::<CardPayment>(&back.payment)?;
    // Answers may be recorded out of order, and what a gateway holds only falls.
    payment.at_gateway = payment.at_gateway.into_iter().chain(report.at_gateway).min();
    let attempt = match &report.outcome {
        ReturnOutcome::Sent { reference } => {
            back.state = ReturnState::Sent;
            back.reference = reference.clone();
            Attempt::Done
        }
        // It was cancelled in the gateway's own console, so the card has this money already.
        ReturnOutcome::Refused(_)
            if payment.at_gateway.is_some_and(|held| held <= payment.amount - payment.returned) =>
        {
            back.state = ReturnState::Sent;
            Attempt::Done
        }
        ReturnOutcome::Refused(cause) => {
            let reversal =
                wallet::post(world, back.account, Posting::of_card_money(Source::FailedReturn, back.amount))?;
            payment.returned = payment.returned - back.amount;
            back.state = ReturnState::Refused;
            back.reversal = Some(reversal.id);
            Attempt::Rejected(cause.clone())
        }
        ReturnOutcome::NotDone { errors, cause } => {
            back.errors = back.errors.max(errors + 1);
            Attempt::Failed(cause.clone())
        }
        ReturnOutcome::Unknown(cause) => Attempt::Failed(cause.clone()),
    };
    job::record(world, job, attempt)?;
    if report.throttled {
        job::rest(world, JobKind::CardReturn);
    }
    if back.state != ReturnState::Sending {
        back.job = None;
        mail::post(world, Recipient::Account { account: back.account }, Topic::CardReturn { card_return: id });
    }
    world.put(payment);
    world.put(back);
    Ok(())
}

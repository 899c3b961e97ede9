//! Sending unspent card money back. It leaves the wallet first, so it cannot be spent on its way.

use super::{CardPayment, CardState, card::payer, next_look};
use crate::{AccountId, Caller, CardPaymentId, Decision, EntryId, Fault, Instant, Text, Won, World, wallet};

words! {
    pub enum ReturnState {
        Sending,
        Sent,
        /// The money is in the wallet again.
        Refused,
    }
}

row! {
    /// Known by the ledger's line that took the money out.
    CardReturn in "card_returns" (id: EntryId) {
        payment: CardPaymentId,
        account: AccountId,
        amount: Won,
        state: ReturnState,
        /// The ledger's line that put a refused return back.
        reversal: Option<EntryId>,
        created_at: Instant,
        due_at: Option<Instant>,
        trouble: Option<Text>,
    }
}

wire! {
    #[derive(Copy)]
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

impl SentBack {
    pub fn of(returns: &[CardReturn]) -> Self {
        let sum = |state| returns.iter().filter(|back| back.state == state).map(|back| back.amount).sum();
        Self { sent: sum(ReturnState::Sent), sending: sum(ReturnState::Sending), refused: sum(ReturnState::Refused) }
    }
}

/// Spreads the unspent card money over `payments`, which come newest first because the oldest was spent first.
pub fn send_back(world: &mut World, caller: &Caller, payments: &[CardPaymentId]) -> Decision<Vec<EntryId>> {
    let (account, now) = (payer(world, caller)?, world.now);
    world.want::<wallet::Wallet>(&account);
    let payments = world.get_all::<CardPayment>(payments.iter().copied())?;
    let (mut unspent, mut returns) = (world.require::<wallet::Wallet>(&account)?.card, Vec::new());
    for payment in payments.into_iter().flatten() {
        let amount = unspent.min(payment.amount - payment.returned);
        if payment.account != account || payment.state != CardState::Paid || amount == Won::ZERO {
            continue;
        }
        unspent = unspent - amount;
        let id = wallet::post_card(world, account, -amount)?.id;
        world.insert(CardReturn {
            id,
            payment: payment.id,
            account,
            amount,
            state: ReturnState::Sending,
            reversal: None,
            created_at: now,
            due_at: Some(next_look(now, now)),
            trouble: None,
        });
        world.put(CardPayment { returned: payment.returned + amount, ..payment });
        returns.push(id);
    }
    if returns.is_empty() {
        let fault = Fault::new("카드로 돌려받을 금액이 없습니다.", "There is no unspent card money to send back.");
        return Err(fault.at("amount").into());
    }
    Ok(returns)
}

/// Gives a return that is due to one node, which then takes it to the gateway.
pub fn take_return(world: &mut World, id: EntryId) -> Decision<bool> {
    let back = world.require::<CardReturn>(&id)?;
    let due = back.due_at.is_some_and(|due| due <= world.now);
    if due {
        world.put(CardReturn { due_at: Some(next_look(back.created_at, world.now)), ..back });
    }
    Ok(due)
}

pub fn record_return(
    world: &mut World,
    id: EntryId,
    state: ReturnState,
    trouble: Option<Text>,
) -> Decision<CardReturn> {
    let mut back = world.require::<CardReturn>(&id)?;
    if back.state != ReturnState::Sending {
        return Ok(back);
    }
    if state == ReturnState::Refused {
        let payment = world.require::<CardPayment>(&back.payment)?;
        world.put(CardPayment { returned: payment.returned - back.amount, ..payment });
        back.reversal = Some(wallet::post_card(world, back.account, back.amount)?.id);
    }
    let back = CardReturn { state, trouble, due_at: back.due_at.filter(|_| state == ReturnState::Sending), ..back };
    world.put(back.clone());
    Ok(back)
}

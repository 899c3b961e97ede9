//! Money going back to cards, with the gateway's side of each return.

use super::{
    INVALID, Model, Reply,
    card::{Fault, State, Timer},
    push, refuse_if,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Refund,
    DateCanceled,
    NoSeats,
    Unspent,
}

/// As Usher has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Sending,
    Sent,
    Refused,
}

#[derive(Clone)]
pub struct Return {
    pub payment: usize,
    pub amount: i64,
    pub reason: Reason,
    pub progress: Progress,
    /// Whether the gateway has carried it out, which Usher may not know.
    reached_the_card: bool,
    pub(super) timer: Timer,
}

impl Model {
    pub(super) fn begin_return(&mut self, payment: usize, amount: i64, reason: Reason) -> usize {
        let (progress, timer) = (Progress::Sending, Timer::at(self.now));
        push(&mut self.returns, Return { payment, amount, reason, progress, reached_the_card: false, timer })
    }

    /// Gives what was sent, what is on its way, and what was refused.
    pub(super) fn send_back(&mut self, account: usize) -> Reply {
        let mut unspent = std::mem::take(&mut self.accounts[account].wallet.card);
        refuse_if(unspent == 0, INVALID)?;
        let mut begun = Vec::new();
        for id in (0..self.payments.len()).rev() {
            let amount = if self.payments[id].account == account { unspent.min(self.room(id)) } else { 0 };
            if amount > 0 {
                unspent -= amount;
                begun.push(self.begin_return(id, amount, Reason::Unspent));
            }
        }
        assert_eq!(unspent, 0, "card money that no payment has room for");
        begun.iter().for_each(|&back| self.send_return(back));
        let sum = |progress| {
            let returns = begun.iter().map(|&back| &self.returns[back]);
            returns.filter(|back| back.progress == progress).map(|back| back.amount).sum()
        };
        Ok([Progress::Sent, Progress::Sending, Progress::Refused].map(sum).into())
    }

    /// What a payment has not sent back, and does not keep for its own order.
    fn room(&self, id: usize) -> i64 {
        let returns = self.returns.iter().filter(|back| back.payment == id && back.progress != Progress::Refused);
        let orders = self.orders.iter().filter(|order| order.paid.card_payment == Some(id));
        let used: i64 = returns.map(|back| back.amount).chain(orders.map(|order| order.paid.by_card)).sum();
        if self.payments[id].state == State::Paid { self.payments[id].amount - used } else { 0 }
    }

    /// If it is due.
    pub(super) fn send_return(&mut self, id: usize) {
        let back = &mut self.returns[id];
        if back.progress != Progress::Sending || !back.timer.rings(self.now) {
            return;
        }
        let account = self.payments[back.payment].account;
        match self.gateway.cancel {
            _ if self.gateway.look_up_is_down => return back.timer.fail(self.now),
            _ if back.reached_the_card => back.progress = Progress::Sent,
            None | Some(Fault::Late) => (back.reached_the_card, back.progress) = (true, Progress::Sent),
            Some(Fault::Refuse) => {
                back.progress = Progress::Refused;
                self.accounts[account].wallet.card += back.amount;
            }
            Some(fault) => {
                back.reached_the_card = fault == Fault::Drop;
                return back.timer.fail(self.now);
            }
        }
        self.write_letter_to(Some(account));
    }

    pub(super) fn is_with_the_gateway(&self, account: usize) -> bool {
        let is_sending = |back: &Return| back.progress == Progress::Sending;
        self.payments.iter().any(|payment| payment.account == account && payment.state == State::Confirming)
            || self.returns.iter().any(|back| self.payments[back.payment].account == account && is_sending(back))
    }

    /// What the gateway has taken for a payment, and not given back.
    pub fn at_gateway(&self, id: usize) -> i64 {
        let given_back = self.returns.iter().filter(|back| back.payment == id && back.reached_the_card);
        let taken = if self.payments[id].is_charged() { self.payments[id].amount } else { 0 };
        taken - given_back.map(|back| back.amount).sum::<i64>()
    }
}

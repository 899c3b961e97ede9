//! Wallets: free points, and an organiser's credit and withdrawals.

mod ledger;

use std::ops::RangeInclusive;

pub use ledger::{Entry, EntryKind, LedgerRow, Source, Wallet};
pub(crate) use ledger::{Posting, pay_out, post};

use crate::{
    AccountId, Caller, Code, Decision, Text, TopUp, Won, World,
    account::Account,
    input,
    journal::{self, Action, Target},
    queue,
};

pub const CHARGE_WON: RangeInclusive<i64> = 1_000..=100_000;

form! {
    pub struct ChargeForm {
        /// Whole won, from 1,000 to 100,000.
        pub amount: f64,
    }

    pub struct CreditForm {
        pub amount: Won,
        /// Needed for a withdrawal.
        pub reason: String,
    }
}

wire! {
    #[derive(Copy)]
    pub struct Balance {
        pub user_id: AccountId,
        pub balance: Won,
    }
}

impl From<Entry> for Balance {
    fn from(entry: Entry) -> Self {
        Self { user_id: entry.account, balance: entry.balance_after }
    }
}

impl ChargeForm {
    pub fn check(&self) -> Result<Won, Code> {
        let won = self.amount as i64;
        (self.amount.fract() == 0.0 && CHARGE_WON.contains(&won)).then_some(Won(won)).ok_or(Code::InvalidChargeAmount)
    }
}

/// Free points for a buyer whose turn it is.
pub fn charge(world: &mut World, caller: &Caller, form: &ChargeForm) -> Decision<Balance> {
    queue::admitted(world, caller)?;
    top_up(world, caller, form)
}

/// Free points from the account page, which needs no turn.
pub fn top_up(world: &mut World, caller: &Caller, form: &ChargeForm) -> Decision<Balance> {
    let account = caller.account()?;
    if world.site.top_up != TopUp::Free {
        return Err(Code::TopUpDisabled.into());
    }
    Ok(post(world, account, Posting::of(Source::Points, form.check()?))?.into())
}

pub fn credit(world: &mut World, caller: &Caller, account: AccountId, form: &CreditForm) -> Decision<Balance> {
    caller.organiser()?;
    let (amount, reason) = form.check(input::optional_text)?;
    world.want::<Wallet>(&account);
    Account::check_recipient(world, account)?;
    journal::record(world, caller, Action::Credit, Target::Money { account, amount });
    Ok(post(world, account, Posting { note: reason, ..Posting::of(Source::Credit, amount) })?.into())
}

/// Records money that the organiser paid back by hand.
pub fn withdraw(world: &mut World, caller: &Caller, account: AccountId, form: &CreditForm) -> Decision<Balance> {
    caller.organiser()?;
    let (amount, reason) = form.check(input::text)?;
    world.want::<Wallet>(&account);
    // A reason may name the person, so an erased account keeps none.
    let is_erased = world.require::<Account>(&account)?.erased_at.is_some();
    journal::record(world, caller, Action::Withdraw, Target::Money { account, amount });
    Ok(pay_out(world, account, Source::PaidByHand, amount, reason.filter(|_| !is_erased))?.into())
}

impl CreditForm {
    fn check(&self, text: fn(&str, usize) -> Result<Text, crate::Fault>) -> Decision<(Won, Option<Text>)> {
        let mut checks = input::Checks::default();
        let amount = checks.take("amount", input::amount(self.amount, 1));
        let reason = checks.take("reason", text(&self.reason, input::NAME_CHARS));
        checks.finish()?;
        Ok((amount, Some(reason).filter(|reason| !reason.is_empty())))
    }
}

//! Balances and the ledger. Money moves only through [`post`] and [`post_card`].

use std::ops::RangeInclusive;

use crate::{
    AccountId, Caller, Code, Decision, EntryId, Instant, Text, Timestamp, TopUp, Won, World,
    account::Account,
    input,
    journal::{self, Action, Target},
    queue,
    state::Sequence,
};

pub const CHARGE_WON: RangeInclusive<i64> = 1_000..=100_000;

words! {
    pub enum EntryKind {
        Charge,
        Credit,
        Payment,
        Refund,
        Withdrawal,
    }
}

row! {
    Wallet in "wallets" (account: AccountId) {
        balance: Won,
        /// The part of the balance that came from a card and is unspent.
        card: Won,
    }

    Entry in "entries" (id: EntryId) {
        account: AccountId,
        kind: EntryKind,
        amount: Won,
        balance_after: Won,
        at: Instant,
        note: Option<Text>,
        /// The part of the amount that is card money.
        card: Won,
    }
}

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

    pub struct LedgerRow {
        pub key: EntryId,
        pub kind: EntryKind,
        pub amount: Won,
        pub balance_after: Won,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub at: Timestamp,
        pub note: Option<Text>,
        /// Money that came from a card, or went back to it.
        pub by_card: bool,
    }
}

impl From<Entry> for Balance {
    fn from(entry: Entry) -> Self {
        Self { user_id: entry.account, balance: entry.balance_after }
    }
}

impl From<Entry> for LedgerRow {
    fn from(Entry { id, kind, amount, balance_after, at, note, card, .. }: Entry) -> Self {
        // A withdrawal by hand always has its reason.
        let by_card = card > Won::ZERO || (kind == EntryKind::Withdrawal && note.is_none());
        Self { key: id, kind, amount, balance_after, at: at.stamp(), note, by_card }
    }
}

impl ChargeForm {
    pub fn check(&self) -> Result<Won, Code> {
        let won = self.amount as i64;
        (self.amount.fract() == 0.0 && CHARGE_WON.contains(&won)).then_some(Won(won)).ok_or(Code::InvalidChargeAmount)
    }
}

/// Changes a balance by `amount`, which is signed, and writes the line that says why.
pub fn post(
    world: &mut World,
    account: AccountId,
    kind: EntryKind,
    amount: Won,
    note: Option<Text>,
) -> Decision<Entry> {
    let wallet = world.require::<Wallet>(&account)?;
    let card = match kind {
        // Money paid back by hand must not go back to the card as well.
        EntryKind::Withdrawal => amount.max(-wallet.card),
        // Card money is spent last, as it is the only money that its owner can take out again.
        _ => (wallet.balance + amount - wallet.card).min(Won::ZERO),
    };
    write_line(world, wallet, kind, (amount, card), note)
}

/// Money that comes from a card, or when negative goes back to it.
pub(crate) fn post_card(world: &mut World, account: AccountId, amount: Won) -> Decision<Entry> {
    let kind = if amount < Won::ZERO { EntryKind::Withdrawal } else { EntryKind::Charge };
    let wallet = world.require::<Wallet>(&account)?;
    write_line(world, wallet, kind, (amount, amount), None)
}

fn write_line(
    world: &mut World,
    Wallet { account, balance, card: unspent }: Wallet,
    kind: EntryKind,
    (amount, card): (Won, Won),
    note: Option<Text>,
) -> Decision<Entry> {
    let wallet = Wallet { account, balance: balance + amount, card: unspent + card };
    if wallet.balance < Won::ZERO {
        return Err(Code::InsufficientBalance.into());
    }
    let id = EntryId(world.next(Sequence::Entry));
    let entry = Entry { id, account, kind, amount, balance_after: wallet.balance, at: world.now, note, card };
    world.put(wallet);
    world.insert(entry.clone());
    Ok(entry)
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
    Ok(post(world, account, EntryKind::Charge, form.check()?, None)?.into())
}

pub fn credit(world: &mut World, caller: &Caller, account: AccountId, form: &CreditForm) -> Decision<Balance> {
    caller.organiser()?;
    let (amount, reason) = form.check(input::optional_text)?;
    world.want::<Wallet>(&account);
    Account::check_recipient(world, account)?;
    journal::record(world, caller, Action::Credit, Target::Money { account, amount });
    Ok(post(world, account, EntryKind::Credit, amount, reason)?.into())
}

/// Records money that the organiser paid back by hand.
pub fn withdraw(world: &mut World, caller: &Caller, account: AccountId, form: &CreditForm) -> Decision<Balance> {
    caller.organiser()?;
    let (amount, reason) = form.check(input::text)?;
    journal::record(world, caller, Action::Withdraw, Target::Money { account, amount });
    Ok(post(world, account, EntryKind::Withdrawal, -amount, reason)?.into())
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

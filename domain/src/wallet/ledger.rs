//! The ledger. A balance changes only by a line written here.

use crate::{AccountId, Code, Decision, EntryId, Instant, Text, Timestamp, Won, World, state::Sequence};

words! {
    /// Where a line's money came from, or went.
    pub enum Source {
        /// Free points.
        Points,
        Voucher,
        /// From an organiser.
        Credit,
        /// From a card, to be stored.
        CardTopUp,
        /// From a card at checkout. The next line spends it on the order, or sends it back.
        CardCheckout,
        Purchase,
        Refund,
        CardReturn,
        /// A card return that the gateway refused, put back.
        FailedReturn,
        /// Paid back by an organiser, outside Usher.
        PaidByHand,
        /// Given up by its owner, to erase the account.
        Forfeit,
    }

    /// A coarser [`Source`].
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
        /// Card money: the part of the balance that its owner can send back to a card.
        card: Won,
    }

    Entry in "entries" (id: EntryId) {
        account: AccountId,
        source: Source,
        amount: Won,
        balance_after: Won,
        at: Instant,
        /// For readers only: a voucher's label, a concert's name or an organiser's reason.
        note: Option<Text>,
        /// By how much it changed the wallet's card money.
        card: Won,
    }
}

wire! {
    pub struct LedgerRow {
        pub key: EntryId,
        pub kind: EntryKind,
        pub source: Source,
        pub amount: Won,
        pub balance_after: Won,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub at: Timestamp,
        pub note: Option<Text>,
        /// Money that came from a card, or went back to it.
        pub by_card: bool,
    }
}

/// A line to be written. Its amounts are signed.
pub(crate) struct Posting {
    pub source: Source,
    pub amount: Won,
    /// The part of the amount that is card money.
    pub card: Won,
    pub note: Option<Text>,
}

impl Source {
    fn kind(self) -> EntryKind {
        match self {
            Self::Points | Self::Voucher | Self::CardTopUp | Self::CardCheckout | Self::FailedReturn => {
                EntryKind::Charge
            }
            Self::Credit => EntryKind::Credit,
            Self::Purchase => EntryKind::Payment,
            Self::Refund => EntryKind::Refund,
            Self::CardReturn | Self::PaidByHand | Self::Forfeit => EntryKind::Withdrawal,
        }
    }
}

impl From<Entry> for LedgerRow {
    fn from(Entry { id, source, amount, balance_after, at, note, .. }: Entry) -> Self {
        let by_card =
            matches!(source, Source::CardTopUp | Source::CardCheckout | Source::CardReturn | Source::FailedReturn);
        Self { key: id, kind: source.kind(), source, amount, balance_after, at: at.stamp(), note, by_card }
    }
}

impl Wallet {
    /// The card money that a purchase uses. It is spent last, as it is the only money that can be taken out again.
    pub(crate) fn card_money_in(&self, price: Won) -> Won {
        (price - (self.balance - self.card)).max(Won::ZERO)
    }
}

impl Posting {
    /// With no card money and no note.
    pub fn of(source: Source, amount: Won) -> Self {
        Self { source, amount, card: Won::ZERO, note: None }
    }

    pub fn of_card_money(source: Source, amount: Won) -> Self {
        Self { card: amount, ..Self::of(source, amount) }
    }
}

pub(crate) fn post(world: &mut World, account: AccountId, posting: Posting) -> Decision<Entry> {
    let Posting { source, amount, card, note } = posting;
    let before = world.require::<Wallet>(&account)?;
    let wallet = Wallet { account, balance: before.balance + amount, card: before.card + card };
    if wallet.balance < Won::ZERO {
        return Err(Code::InsufficientBalance.into());
    }
    let id = EntryId(world.next(Sequence::Entry));
    let entry = Entry { id, account, source, amount, balance_after: wallet.balance, at: world.now, note, card };
    world.put(wallet);
    world.insert(entry.clone());
    Ok(entry)
}

/// Takes money out for good. Card money goes first, so that it cannot go back to the card as well.
pub(crate) fn pay_out(
    world: &mut World,
    account: AccountId,
    source: Source,
    amount: Won,
    note: Option<Text>,
) -> Decision<Entry> {
    let card = world.require::<Wallet>(&account)?.card.min(amount);
    post(world, account, Posting { source, amount: -amount, card: -card, note })
}

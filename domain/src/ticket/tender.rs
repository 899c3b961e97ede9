//! What paid for an order, and so where its refunds go.

use std::sync::Arc;

use crate::{CardPaymentId, Won, seating::Reservation};

words! {
    /// In the order in which refunds go back.
    pub enum Means {
        /// A card, at checkout.
        Card,
        /// Card money that was stored in the wallet.
        StoredCard,
        /// The wallet's other money.
        Wallet,
    }
}

wire! {
    #[derive(Copy)]
    pub struct Tender {
        pub means: Means,
        pub amount: Won,
        pub refunded: Won,
        /// With `CARD`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub card_payment: Option<CardPaymentId>,
    }
}

/// One refund, spread over an order's tenders.
pub(super) struct Split {
    pub to_card: Won,
    /// Back in the wallet as card money.
    pub stored_card: Won,
    /// The tenders once it is made.
    pub tenders: Arc<[Tender]>,
}

impl Tender {
    pub(super) fn new(means: Means, amount: Won) -> Self {
        Self { means, amount, refunded: Won::ZERO, card_payment: None }
    }
}

impl Reservation {
    /// The part of `refund` that goes to the card, when `earlier` was refunded before it.
    pub fn to_card(&self, earlier: Won, refund: Won) -> Won {
        let as_paid: Vec<Tender> =
            self.tenders.iter().map(|&tender| Tender { refunded: Won::ZERO, ..tender }).collect();
        Split::of(refund, &Split::of(earlier, &as_paid).tenders).to_card
    }
}

impl Split {
    pub fn of(refund: Won, before: &[Tender]) -> Self {
        let (mut left, mut to_card, mut stored_card) = (refund, Won::ZERO, Won::ZERO);
        let mut tenders = before.to_vec();
        for tender in &mut tenders {
            let part = left.min(tender.amount - tender.refunded);
            left = left - part;
            tender.refunded = tender.refunded + part;
            match tender.means {
                Means::Card => to_card = to_card + part,
                Means::StoredCard => stored_card = stored_card + part,
                Means::Wallet => {}
            }
        }
        Self { to_card, stored_card, tenders: tenders.into() }
    }
}

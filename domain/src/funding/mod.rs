//! Money coming in by voucher and by card, and card money going back.

mod card;
mod card_return;
mod voucher;

pub use card::{
    CardPayment, CardState, Checkout, Comeback, Verdict, begin_confirming, open_shortfall, open_top_up, record_verdict,
    record_window, take_payment,
};
pub use card_return::{CardMoney, CardReturn, ReturnState, SentBack, record_return, send_back, take_return};
pub use voucher::{
    BatchRow, IssuedVouchers, RedeemForm, Redeemed, Voucher, VoucherBatch, VoucherForm, issue_vouchers, redeem,
    revoke_vouchers,
};

use crate::Instant;

/// When to ask the gateway again about something that began at `since`: less often as it ages.
fn next_look(since: Instant, now: Instant) -> Instant {
    now.plus_seconds((now.millis_since(since) / 4_000).clamp(30, 3_600))
}

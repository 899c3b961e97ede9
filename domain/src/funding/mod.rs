//! Money coming in by voucher and by card, and card money going back.

mod card;
mod card_return;
mod confirmation;
mod voucher;

pub use card::{
    CardPayment, CardState, Checkout, Comeback, card_charge, open_checkout, open_top_up, record_no_window,
    record_window,
};
pub(crate) use card::{make_way, void_window};
pub use card_return::{
    CardMoney, CardReturn, ReturnOutcome, ReturnReason, ReturnReport, ReturnRow, ReturnState, SentBack, record_return,
    send_back,
};
pub(crate) use card_return::{give_up_return, return_refund};
pub use confirmation::{Verdict, begin_confirming, record_verdict, review};
pub use voucher::{
    BatchRow, IssuedVouchers, RedeemForm, Redeemed, Voucher, VoucherBatch, VoucherForm, issue_vouchers, redeem,
    revoke_vouchers,
};

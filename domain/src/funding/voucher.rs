//! Vouchers: codes that are each worth money once.

use std::ops::RangeInclusive;

use crate::{
    Caller, Decision, EntryId, Fault, Instant, Made, Text, Timestamp, VoucherBatchId, Won, World, input,
    journal::{self, Action, Target},
    secret,
    state::Sequence,
    wallet::{self, Entry, Posting, Source, Wallet},
};

const CODES_A_BATCH: RangeInclusive<i64> = 1..=5_000;
const CODE_GROUPS: usize = 4;

row! {
    VoucherBatch in "voucher_batches" (id: VoucherBatchId) {
        label: Text,
        amount: Won,
        issued: u32,
        redeemed: u32,
        revoked: bool,
        created_at: Instant,
    }

    Voucher in "vouchers" (digest: Text) {
        batch: VoucherBatchId,
        /// The ledger's line for its use.
        entry: Option<EntryId>,
    }
}

form! {
    pub struct VoucherForm {
        /// Buyers see it in their ledger.
        pub label: String,
        /// What each code is worth.
        pub amount: Won,
        /// From 1 to 5,000.
        pub count: i64,
    }

    pub struct RedeemForm {
        pub code: String,
    }
}

wire! {
    /// The only time that the codes are shown.
    pub struct IssuedVouchers {
        pub batch_id: VoucherBatchId,
        pub label: Text,
        pub amount: Won,
        pub codes: Vec<String>,
    }

    pub struct BatchRow {
        pub key: VoucherBatchId,
        pub label: Text,
        pub amount: Won,
        pub issued: u32,
        pub redeemed: u32,
        pub revoked: bool,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub created_at: Timestamp,
    }

    #[derive(Copy)]
    pub struct Redeemed {
        pub amount: Won,
        pub balance: Won,
    }
}

impl From<VoucherBatch> for BatchRow {
    fn from(VoucherBatch { id, label, amount, issued, redeemed, revoked, created_at }: VoucherBatch) -> Self {
        Self { key: id, label, amount, issued, redeemed, revoked, created_at: created_at.stamp() }
    }
}

impl From<Entry> for Redeemed {
    fn from(entry: Entry) -> Self {
        Self { amount: entry.amount, balance: entry.balance_after }
    }
}

impl Voucher {
    /// What is stored in a code's place, however the code was typed.
    pub fn digest_of(code: &str) -> Text {
        secret::digest(secret::as_typed(code))
    }
}

pub fn issue_vouchers(world: &mut World, caller: &Caller, form: &VoucherForm) -> Decision<IssuedVouchers> {
    caller.organiser()?;
    let mut checks = input::Checks::default();
    let label = checks.take("label", input::text(&form.label, input::NAME_CHARS));
    let amount = checks.take("amount", input::amount(form.amount, 1));
    let issued: u32 = checks.take("count", input::within(form.count, CODES_A_BATCH));
    checks.finish()?;

    let id = VoucherBatchId(world.next(Sequence::VoucherBatch));
    let codes: Vec<String> = (0..issued).map(|_| secret::typeable(world.rng, CODE_GROUPS)).collect();
    for code in &codes {
        world.insert(Voucher { digest: Voucher::digest_of(code), batch: id, entry: None });
    }
    journal::record(
        world,
        caller,
        Action::IssueVouchers,
        Target::Vouchers { label: label.clone(), count: issued, amount },
    );
    let created_at = world.now;
    world.insert(VoucherBatch { id, label: label.clone(), amount, issued, redeemed: 0, revoked: false, created_at });
    Ok(IssuedVouchers { batch_id: id, label, amount, codes })
}

/// Kills the codes of a batch that are still unused, as when its list was lost or leaked.
pub fn revoke_vouchers(world: &mut World, caller: &Caller, id: VoucherBatchId) -> Decision<()> {
    caller.organiser()?;
    let batch = world.require::<VoucherBatch>(&id)?;
    if !batch.revoked {
        journal::record(world, caller, Action::RevokeVouchers, Target::named(&batch.label));
        world.put(VoucherBatch { revoked: true, ..batch });
    }
    Ok(())
}

/// Whoever used a code gets the first result again, so that a double click is not an error.
pub fn redeem(world: &mut World, caller: &Caller, digest: &Text) -> Decision<Made<Redeemed>> {
    let account = caller.account()?;
    let refusal = |korean, english| Fault::new(korean, english).at("code");
    world.want::<Wallet>(&account);
    let voucher = world.get::<Voucher>(digest)?.ok_or_else(|| {
        refusal("없는 상품권 번호입니다. 16자리를 확인해 주세요.", "There is no such voucher. Check its 16 characters.")
    })?;
    if let Some(first) = voucher.entry {
        let first = Some(world.require::<Entry>(&first)?).filter(|entry| entry.account == account);
        let used = || refusal("이미 사용된 상품권입니다.", "This voucher has already been used.");
        return Ok(Made::found(first.ok_or_else(used)?.into()));
    }
    let batch = world.require::<VoucherBatch>(&voucher.batch)?;
    if batch.revoked {
        return Err(refusal("주최 측이 사용을 중지한 상품권입니다.", "The organiser has revoked this voucher.").into());
    }
    let posting = Posting { note: Some(batch.label.clone()), ..Posting::of(Source::Voucher, batch.amount) };
    let entry = wallet::post(world, account, posting)?;
    world.put(Voucher { entry: Some(entry.id), ..voucher });
    world.put(VoucherBatch { redeemed: batch.redeemed + 1, ..batch });
    Ok(Made::new(entry.into()))
}

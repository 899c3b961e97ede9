//! Making, listing and redeeming vouchers.

use std::net::IpAddr;

use usher_domain::{
    Caller, Made, Page, PageQuery, VoucherBatchId,
    funding::{self, BatchRow, IssuedVouchers, RedeemForm, Redeemed, Voucher, VoucherBatch, VoucherForm},
};

use crate::{Engine, Outcome, store::Param::Int};

impl Engine {
    pub async fn issue_vouchers(&self, caller: &Caller, form: VoucherForm) -> Outcome<IssuedVouchers> {
        self.mint(caller, move |world, caller| funding::issue_vouchers(world, caller, &form)).await
    }

    pub async fn revoke_vouchers(&self, caller: &Caller, id: VoucherBatchId) -> Outcome<()> {
        self.write(caller, move |world, caller| funding::revoke_vouchers(world, caller, id)).await
    }

    pub async fn voucher_batches(&self, caller: &Caller, query: PageQuery) -> Outcome<Page<BatchRow>> {
        caller.organiser()?;
        let paging = query.check()?;
        let params = [Int(paging.before), Int(paging.rows_to_read() as i64)];
        let batches =
            self.store.console().select::<VoucherBatch>("WHERE id < $1 ORDER BY id DESC LIMIT $2", &params).await?;
        Ok(paging.page(batches, |batch| batch.id.0).map(BatchRow::from))
    }

    pub async fn redeem(&self, caller: &Caller, from: IpAddr, form: RedeemForm) -> Outcome<Made<Redeemed>> {
        self.limits.guess(format!("voucher {}", caller.account()?))?;
        self.limits.address(from)?;
        let digest = Voucher::digest_of(&form.code);
        self.write(caller, move |world, caller| funding::redeem(world, caller, &digest)).await
    }
}

//! The calls that fill and empty wallets.

use serde_json::json;
use usher_domain::{
    Caller, CardPaymentId, ReservationId, VoucherBatchId, Won,
    funding::{CardState, Comeback},
};

use super::{Call, Numbers, id, index};
use crate::{
    simulation::model::{card, wallet},
    site::{HERE, form},
};

impl Call<'_> {
    pub async fn wallet(&self, command: wallet::Command) -> Numbers {
        use wallet::Command::*;
        let Self { node, caller, client } = self;
        let sum = |amount: i64| json!({"amount": amount, "reason": "Simulated"});
        let balance = match command {
            Wallet => {
                self.catch_up().await;
                node.wallet(caller).await?
            }
            Charge { amount } => node.charge(caller, form(sum(amount))).await?,
            TopUp { amount } => node.top_up(caller, form(sum(amount))).await?,
            Credit { account, amount } => node.credit(caller, client.account(account), form(sum(amount))).await?,
            Withdraw { account, amount } => node.withdraw(caller, client.account(account), form(sum(amount))).await?,
            IssueVouchers { amount, count } => {
                let fields = json!({"label": "Simulated", "amount": amount, "count": count});
                let made = node.issue_vouchers(caller, form(fields)).await?;
                client.vouchers.lock().insert(made.batch_id.0, made.codes.clone());
                return Ok(vec![index(made.batch_id.0), made.codes.len() as i64]);
            }
            RevokeVouchers { batch } => {
                return node.revoke_vouchers(caller, VoucherBatchId(id(batch))).await.map(|()| vec![]);
            }
            Redeem { batch, code } => {
                let code = client.vouchers.lock().get(&id(batch)).and_then(|codes| codes.get(code)).cloned();
                let redeemed = node.redeem(caller, HERE, form(json!({"code": code.unwrap_or_default()}))).await?;
                return Ok(vec![redeemed.value.amount.0]);
            }
        };
        Ok(vec![balance.balance.0])
    }

    pub async fn card(&self, command: card::Command) -> Numbers {
        use card::Command::*;
        let Self { node, caller, .. } = self;
        match command {
            ChargeCard { amount } => node.charge_card(caller, form(json!({"amount": amount}))).await?,
            TopUpByCard { amount } => node.top_up_by_card(caller, form(json!({"amount": amount}))).await?,
            PayByCard { order } => node.pay_by_card(caller, ReservationId(id(order))).await?,
            ComeBack { payment, forged } => {
                let found = node.card_payment(&Caller::operator(), CardPaymentId(id(payment))).await;
                let comeback = found.map(|payment| Comeback {
                    order_id: payment.reference.to_string(),
                    payment_key: payment.gateway_key.unwrap().to_string(),
                    amount: payment.amount + Won(forged.into()),
                });
                let state = node.come_back(&comeback.unwrap_or_default()).await?.state;
                return Ok(vec![(state == CardState::Paid).into()]);
            }
            FollowUpWindow { payment } => {
                return node.follow_up_window(caller, CardPaymentId(id(payment))).await.map(|()| vec![]);
            }
            SendBack => {
                return node.send_back(caller).await.map(|back| vec![back.sent.0, back.sending.0, back.refused.0]);
            }
        };
        Ok(vec![])
    }
}

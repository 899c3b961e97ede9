//! Wallets, free points, an organiser's credit, and vouchers.

use super::{Code, INVALID, Model, NOT_FOUND, Reply, account::Who, push, refuse_if};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    /// A look at the balance during a turn.
    Wallet,
    Charge {
        amount: i64,
    },
    TopUp {
        amount: i64,
    },
    Credit {
        account: usize,
        amount: i64,
    },
    Withdraw {
        account: usize,
        amount: i64,
    },
    IssueVouchers {
        amount: i64,
        count: usize,
    },
    RevokeVouchers {
        batch: usize,
    },
    Redeem {
        batch: usize,
        code: usize,
    },
}

/// Two pockets, since only card money can go back to a card.
#[derive(Clone, Copy, Default)]
pub struct Wallet {
    pub card: i64,
    pub other: i64,
}

#[derive(Clone)]
pub struct Batch {
    amount: i64,
    revoked: bool,
    /// Who has used each code.
    codes: Vec<Option<usize>>,
}

impl Wallet {
    pub fn balance(self) -> i64 {
        self.card + self.other
    }

    pub(super) fn spend(&mut self, amount: i64) -> Result<(), Code> {
        take(amount, &mut self.other, &mut self.card)
    }

    fn withdraw(&mut self, amount: i64) -> Result<(), Code> {
        take(amount, &mut self.card, &mut self.other)
    }
}

fn take(amount: i64, first: &mut i64, second: &mut i64) -> Result<(), Code> {
    refuse_if(*first + *second < amount, "INSUFFICIENT_BALANCE")?;
    let from_first = amount.min(*first);
    *first -= from_first;
    *second -= amount - from_first;
    Ok(())
}

pub(super) fn check_top_up(amount: i64) -> Result<(), Code> {
    refuse_if(!(1_000..=100_000).contains(&amount), "INVALID_CHARGE_AMOUNT")
}

impl Model {
    pub(super) fn on_wallet(&mut self, who: Who, command: Command) -> Reply {
        let account = match command {
            Command::Wallet => {
                self.note_activity(who);
                self.admitted(who, who.line)?
            }
            Command::Charge { amount } => self.top_up(self.admitted(who, who.line)?, amount)?,
            Command::TopUp { amount } => self.top_up(who.account()?, amount)?,
            Command::Credit { account, amount } => {
                who.organises().and(refuse_if(self.accounts[account].erased, INVALID))?;
                self.accounts[account].wallet.other += amount;
                account
            }
            Command::Withdraw { account, amount } => {
                who.organises()?;
                self.accounts[account].wallet.withdraw(amount)?;
                account
            }
            Command::IssueVouchers { amount, count } => {
                who.organises()?;
                let batch = push(&mut self.batches, Batch { amount, revoked: false, codes: vec![None; count] });
                return Ok(vec![batch as i64, count as i64]);
            }
            Command::RevokeVouchers { batch } => {
                who.organises()?;
                self.batches.get_mut(batch).ok_or(NOT_FOUND)?.revoked = true;
                return Ok(vec![]);
            }
            Command::Redeem { batch, code } => return self.redeem(who.account()?, batch, code),
        };
        Ok(vec![self.accounts[account].wallet.balance()])
    }

    fn top_up(&mut self, account: usize, amount: i64) -> Result<usize, Code> {
        refuse_if(self.takes_cards, "TOP_UP_DISABLED").and(check_top_up(amount))?;
        self.accounts[account].wallet.other += amount;
        Ok(account)
    }

    fn redeem(&mut self, account: usize, batch: usize, code: usize) -> Reply {
        let batch = self.batches.get_mut(batch).ok_or(INVALID)?;
        match batch.codes.get_mut(code).ok_or(INVALID)? {
            Some(user) => refuse_if(*user != account, INVALID)?,
            unused => {
                refuse_if(batch.revoked, INVALID)?;
                *unused = Some(account);
                self.accounts[account].wallet.other += batch.amount;
            }
        }
        Ok(vec![batch.amount])
    }
}

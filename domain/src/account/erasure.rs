//! Leaving for good: what names the person is deleted, and the ledger and the tickets stay under the bare id.

use super::{Account, Employee, Handle};
use crate::{
    AccountId, Caller, CardPaymentId, ConcertId, Decision, EntryId, Fault, JobId, Role, Text, Won, World,
    funding::{CardPayment, CardReturn, CardState, ReturnState},
    job::Job,
    journal::{self, Action, Target},
    lecture, queue, seating,
    wallet::{self, Entry, Source, Wallet},
};

/// The account's rows that no key leads to. They are looked up before the rule runs.
#[derive(Clone, Debug, Default)]
pub struct Traces {
    /// The employee numbers that it has or once had.
    pub numbers: Vec<Text>,
    /// Ledger lines with an organiser's reason.
    pub reasons: Vec<EntryId>,
    /// Letters that failed, as a mail server's reply may quote the address.
    pub letters: Vec<JobId>,
    /// Card payments and returns that are not over.
    pub payments: Vec<CardPaymentId>,
    pub returns: Vec<EntryId>,
}

/// `given_up` is a balance that its owner agrees to lose. It counts only if that is the whole balance.
pub fn erase(world: &mut World, caller: &Caller, id: AccountId, given_up: Won, traces: &Traces) -> Decision<()> {
    caller.may_see(id)?;
    world.want::<Wallet>(&id);
    let account = world.require::<Account>(&id)?;
    let balance = world.require::<Wallet>(&id)?.balance;
    let obstacle = if account.role != Role::Member {
        Some(Fault::new("운영 권한을 먼저 해제해 주세요.", "The staff role must be taken away first."))
    } else if seating::has_coming_seats(world, id) {
        Some(Fault::new("다가오는 공연의 좌석이 있습니다.", "There are still seats for a coming date."))
    } else if is_with_the_gateway(world, traces)? {
        Some(Fault::new("처리 중인 카드 결제나 환불이 있습니다.", "A card payment or return is still under way."))
    } else if balance > Won::ZERO && (balance != given_up || caller.account() != Ok(id)) {
        Some(Fault::new(
            "잔액을 먼저 돌려받거나, 본인이 포기해야 합니다.",
            "The balance must first be paid back, or given up by its owner.",
        ))
    } else {
        None
    };
    if let Some(fault) = obstacle {
        return Err(fault.at("account").into());
    }

    if balance > Won::ZERO {
        wallet::pay_out(world, id, Source::Forfeit, balance, None)?;
    }
    account.release_address(world)?;
    account.external_id.iter().for_each(|id| world.delete::<Handle>(Handle::of_external_id(id)));
    leave_roster(world, &account, &traces.numbers)?;
    leave_lines(world, id)?;
    erase_traces(world, traces)?;
    journal::record(world, caller, Action::EraseAccount, Target::Account { account: id });
    world.put(Account {
        name: Text::default(),
        email: None,
        password: None,
        external_id: None,
        trainee: None,
        epoch: account.epoch + 1,
        erased_at: account.erased_at.or(Some(world.now)),
        ..account
    });
    Ok(())
}

/// Deletes the free text about the person.
pub fn erase_traces(world: &mut World, traces: &Traces) -> Decision<()> {
    for entry in world.get_all::<Entry>(traces.reasons.iter().copied())?.into_iter().flatten() {
        world.put(Entry { note: None, ..entry });
    }
    traces.letters.iter().for_each(|&letter| world.delete::<Job>(letter));
    Ok(())
}

/// A window that was only opened is no obstacle: it is never confirmed for an erased account.
fn is_with_the_gateway(world: &mut World, traces: &Traces) -> Decision<bool> {
    let payments = world.get_all::<CardPayment>(traces.payments.iter().copied())?;
    let returns = world.get_all::<CardReturn>(traces.returns.iter().copied())?;
    Ok(payments.iter().flatten().any(|payment| payment.state == CardState::Confirming)
        || returns.iter().flatten().any(|back| back.state == ReturnState::Sending))
}

fn leave_roster(world: &mut World, account: &Account, numbers: &[Text]) -> Decision<()> {
    for employee in world.get_all::<Employee>(numbers.iter().chain(&account.trainee).cloned())?.into_iter().flatten() {
        if employee.account == Some(account.id) {
            lecture::leave_all_waitlists(world, &employee.trainee);
            world.put(Employee {
                epoch: employee.epoch + 1,
                active: employee.active,
                ..Employee::new(employee.trainee)
            });
        }
    }
    Ok(())
}

fn leave_lines(world: &mut World, account: AccountId) -> Decision<()> {
    let concerts: Vec<ConcertId> = world.views.shows.keys().copied().collect();
    for concert in concerts {
        if let Some(token) = queue::token_of(world, concert, account)? {
            token.end(world);
        }
    }
    Ok(())
}

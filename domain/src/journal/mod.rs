//! The record of what staff did.

mod change;
mod target;

use std::sync::Arc;

pub use change::{Change, Setting, Settings, Value};
pub use target::Target;

use crate::{Caller, Instant, Text, World, state::Sequence};

words! {
    pub enum Action {
        CreateConcert,
        EditConcert,
        AddDate,
        EditDate,
        CancelDate,
        SteerQueue,
        BlockSeats,
        ReleaseSeats,
        GiveSeats,
        Refund,
        UndoCheckIn,
        Credit,
        Withdraw,
        ImportAccounts,
        SetRole,
        IssueResetLink,
        EraseAccount,
        IssueKey,
        RevokeKey,
        CreateLecture,
        EditLecture,
        CallOffLecture,
        RemoveApplicant,
        ImportRoster,
        ReissueInvitation,
        DeactivateEmployee,
        ActivateEmployee,
        DeleteEmployee,
        IssueVouchers,
        RevokeVouchers,
        SettleCardMatter,
    }
}

row! {
    Deed in "deeds" (id: i64) {
        at: Instant,
        actor: Text,
        action: Action,
        target: Target,
        /// For a correction, each setting that it changed.
        changes: Arc<[Change]>,
    }
}

pub fn record(world: &mut World, caller: &Caller, action: Action, target: Target) {
    write(world, caller, action, target, Vec::new());
}

/// As [`record`], with each setting that differs between `before` and `after`.
pub fn record_correction<T: Settings>(
    world: &mut World,
    caller: &Caller,
    (action, target): (Action, Target),
    (before, after): (&T, &T),
) {
    write(world, caller, action, target, Change::between(before.settings(), after.settings()));
}

fn write(world: &mut World, caller: &Caller, action: Action, target: Target, changes: Vec<Change>) {
    let actor = caller.known().map(|identity| identity.principal.to_string()).unwrap_or_default().into();
    let id = world.next(Sequence::Deed);
    world.insert(Deed { id, at: world.now, actor, action, target, changes: changes.into() });
}

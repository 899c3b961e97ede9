//! The record of what staff did.

use std::fmt::Display;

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
        IssueVouchers,
        RevokeVouchers,
    }
}

row! {
    /// People appear by id alone, so erasing an account leaves nothing here to erase.
    Deed in "deeds" (id: i64) {
        at: Instant,
        actor: Text,
        action: Action,
        subject: Text,
    }
}

pub fn record(world: &mut World, caller: &Caller, action: Action, subject: impl Display) {
    let actor = caller.known().map(|identity| identity.principal.to_string()).unwrap_or_default().into();
    let id = world.next(Sequence::Deed);
    world.insert(Deed { id, at: world.now, actor, action, subject: subject.to_string().into() });
}

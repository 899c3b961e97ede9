//! The record of what staff did.

use std::fmt::Display;

use crate::{AccountId, Caller, DateId, Instant, Text, World, state::Sequence};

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

impl Deed {
    /// Whom it was done to: such a subject is `ID` or `ID: DETAIL`.
    pub fn person(&self) -> Option<AccountId> {
        self.subject.split(": ").next()?.parse().ok()
    }

    /// The date that it was done to: such a subject ends in `#ID` or `#ID × SEATS`.
    pub fn date(&self) -> Option<DateId> {
        use Action::{AddDate, BlockSeats, CancelDate, EditDate, GiveSeats, ReleaseSeats};
        let (_, end) = self.subject.rsplit_once(" #")?;
        let is_of_date = matches!(self.action, AddDate | EditDate | CancelDate | BlockSeats | ReleaseSeats | GiveSeats);
        end.split(' ').next()?.parse().ok().filter(|_| is_of_date)
    }
}

pub fn record(world: &mut World, caller: &Caller, action: Action, subject: impl Display) {
    let actor = caller.known().map(|identity| identity.principal.to_string()).unwrap_or_default().into();
    let id = world.next(Sequence::Deed);
    world.insert(Deed { id, at: world.now, actor, action, subject: subject.to_string().into() });
}

//! The record of what staff did.

mod change;

use std::fmt::Display;

pub use change::{Change, Setting, Settings, Value};

use crate::{AccountId, Caller, DateId, Instant, Text, TicketId, World, state::Sequence};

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
    /// What it was done to, and what that changed. A correction's subject ends in a line of JSON.
    pub fn parts(&self) -> (&str, Vec<Change>) {
        use Action::{EditConcert, EditDate, EditLecture, SteerQueue};
        let split = |(target, changes)| Some((target, serde_json::from_str(changes).ok()?));
        let is_correction = matches!(self.action, EditConcert | EditDate | EditLecture | SteerQueue);
        self.subject.rsplit_once('\n').filter(|_| is_correction).and_then(split).unwrap_or((&self.subject, Vec::new()))
    }

    /// Whom it was done to: such a subject is `ID` or `ID: DETAIL`.
    pub fn person(&self) -> Option<AccountId> {
        self.subject.split(": ").next()?.parse().ok()
    }

    /// The ticket that it was done to: such a subject is `#ID` or `#ID: PRICE`.
    pub fn ticket(&self) -> Option<TicketId> {
        let id = self.subject.strip_prefix('#')?.split(": ").next()?;
        id.parse().ok().filter(|_| matches!(self.action, Action::Refund | Action::UndoCheckIn))
    }

    /// The date that it was done to: such a subject ends in `#ID` or `#ID × SEATS`.
    pub fn date(&self) -> Option<DateId> {
        use Action::{AddDate, BlockSeats, CancelDate, EditDate, GiveSeats, ReleaseSeats};
        let (_, end) = self.parts().0.rsplit_once(" #")?;
        let is_of_date = matches!(self.action, AddDate | EditDate | CancelDate | BlockSeats | ReleaseSeats | GiveSeats);
        end.split(' ').next()?.parse().ok().filter(|_| is_of_date)
    }
}

pub fn record(world: &mut World, caller: &Caller, action: Action, subject: impl Display) {
    let actor = caller.known().map(|identity| identity.principal.to_string()).unwrap_or_default().into();
    let id = world.next(Sequence::Deed);
    world.insert(Deed { id, at: world.now, actor, action, subject: subject.to_string().into() });
}

/// As [`record`], with each setting that differs between `before` and `after`.
pub fn record_correction<T: Settings>(
    world: &mut World,
    caller: &Caller,
    (action, subject): (Action, impl Display),
    (before, after): (&T, &T),
) {
    let changes = serde_json::json!(Change::between(before.settings(), after.settings()));
    record(world, caller, action, format_args!("{subject}\n{changes}"));
}

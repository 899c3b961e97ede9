//! Commands about lectures, accounts and staff. `kind`, below 100, picks the command, and the dice its details.

use super::{Dice, PEOPLE};
use crate::simulation::model::{
    Model,
    account::{self, Role},
    lecture, staff,
};

const EMAILS: usize = 5;
const PASSWORDS: usize = 2;

impl Dice {
    pub(super) fn lecture(&mut self, model: &Model, kind: usize) -> lecture::Command {
        use lecture::Command::*;
        let (lecture, number) = (self.recent(model.lectures.len(), 2), self.below(PEOPLE));
        let (starts, room) = (self.time_to_come(model.now), 1 + self.below(4));
        match kind {
            0..4 => CreateLecture { starts, room },
            4..8 => EditLecture { lecture, starts, room },
            8..14 => EditLecture { lecture, starts: model.lectures[lecture].starts, room },
            14..16 => CallOffLecture { lecture },
            16..34 => ApplyFor { lecture, number },
            34..50 => CancelApplication { lecture, number },
            50..57 => RemoveApplicant { lecture, number },
            57..93 => JoinWaitlist { lecture, number },
            _ => LeaveWaitlist {
                lecture,
                number: self.pick(&[&model.lectures[lecture].waitlist[..], &[number]].concat()),
            },
        }
    }

    /// Those that hash a password are slow, and so are kept few.
    pub(super) fn account(&mut self, model: &Model, kind: usize) -> account::Command {
        use account::Command::*;
        let (email, password) = (self.below(EMAILS), self.below(PASSWORDS));
        let link = self.recent(model.links.len(), 8);
        let in_use: Vec<usize> = model.accounts.iter().filter_map(|account| account.email).chain([email]).collect();
        match kind {
            0..7 => SignUp { email, password },
            7..14 => SignIn { email, password },
            14..20 => SetUp { link, email, password },
            20..34 => ResetPassword { link, password },
            34..40 => SetupLink,
            40..45 => SignOut,
            45..50 => SetLang { english: self.chance(70) },
            50..62 => {
                let account = self.below(model.accounts.len());
                Erase { account, given_up: self.pick(&[0, 1_000, model.accounts[account].wallet.balance()]) }
            }
            62..70 => ResetLink { email },
            70..80 => RequestReset { email: self.pick(&in_use) },
            80..88 => RequestVerification,
            _ => VerifyEmail { link },
        }
    }

    pub(super) fn staff(&mut self, model: &Model, kind: usize) -> staff::Command {
        use staff::Command::*;
        let (number, email) = (self.below(PEOPLE), self.below(EMAILS));
        let role = self.pick(&[Role::Member, Role::Door, Role::Lectures, Role::Organiser]);
        match kind {
            0..14 => {
                let number = self.chance(40).then_some(number);
                ImportAccounts { external_id: self.below(PEOPLE + 2), number, credit: self.pick(&[0, 3_000]) }
            }
            14..21 => AddStaff { email, role },
            21..28 => SetRole { account: self.below(model.accounts.len()), role, revoke_keys: self.chance(50) },
            28..35 => IssueKey { role },
            35..40 => RevokeKey { key: self.pick(&[1, 2, 3]) },
            40..46 => ImportEmployees { number, email },
            46..54 => ImportRoster { number, email, confirmed: self.chance(40) },
            54..59 => DeleteEmployee { number },
            59..65 => ReissueInvitation { number },
            65..75 => SetEmployeeActive { number, active: self.chance(50) },
            75..88 => {
                let password = (kind < 79).then(|| self.below(PASSWORDS));
                AcceptInvitation { link: self.recent(model.links.len(), 6), password }
            }
            88..92 if self.chance(30) => DismissJobs,
            88..92 => RetryJobs,
            _ => IsRepeat,
        }
    }
}

//! What a line of the journal is about. The names of the variants and their fields are stored.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{AccountId, DateId, Role, Text, TicketId, Won};

/// People appear by id alone, so erasing an account leaves nothing here to erase. Other names are as they were then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Target {
    /// A concert, a lecture, an API key or a batch of vouchers. The action says which.
    Named {
        name: Text,
    },
    Date {
        concert: Text,
        date: DateId,
    },
    Seats {
        concert: Text,
        date: DateId,
        count: usize,
    },
    /// A concert's line, as it was left.
    Line {
        concert: Text,
        paused: bool,
        active_limit: u32,
        batch_size: u32,
        notice: Option<Text>,
    },
    Ticket {
        ticket: TicketId,
    },
    Refund {
        ticket: TicketId,
        amount: Won,
    },
    Account {
        account: AccountId,
    },
    Money {
        account: AccountId,
        amount: Won,
    },
    Role {
        account: AccountId,
        role: Role,
    },
    People {
        count: usize,
    },
    Employee {
        trainee: Text,
    },
    Applicant {
        lecture: Text,
        trainee: Text,
    },
    Vouchers {
        label: Text,
        count: u32,
        amount: Won,
    },
}

column!(Json: Target);

impl Target {
    pub fn named(name: &Text) -> Self {
        Self::Named { name: name.clone() }
    }

    pub fn account(&self) -> Option<AccountId> {
        match *self {
            Self::Account { account } | Self::Money { account, .. } | Self::Role { account, .. } => Some(account),
            _ => None,
        }
    }

    pub fn date(&self) -> Option<DateId> {
        match *self {
            Self::Date { date, .. } | Self::Seats { date, .. } => Some(date),
            _ => None,
        }
    }
}

/// The API's `subject`, in signs that belong to no language.
impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named { name } => name.fmt(out),
            Self::Date { concert, date } => write!(out, "{concert} #{date}"),
            Self::Seats { concert, date, count } => write!(out, "{concert} #{date} × {count}"),
            Self::Line { concert, paused, active_limit, batch_size, notice } => {
                write!(out, "{concert} {} {active_limit}/{batch_size}", if *paused { "⏸" } else { "▶" })?;
                notice.iter().try_for_each(|notice| write!(out, " {notice}"))
            }
            Self::Ticket { ticket } => write!(out, "#{ticket}"),
            Self::Refund { ticket, amount } => write!(out, "#{ticket}: ₩{}", amount.0),
            Self::Account { account } => account.fmt(out),
            Self::Money { account, amount } => write!(out, "{account}: ₩{}", amount.0),
            Self::Role { account, role } => write!(out, "{account}: {role:?}"),
            Self::People { count } => count.fmt(out),
            Self::Employee { trainee } => trainee.fmt(out),
            Self::Applicant { lecture, trainee } => write!(out, "{lecture}: {trainee}"),
            Self::Vouchers { label, count, amount } => write!(out, "{label}: {count} × ₩{}", amount.0),
        }
    }
}

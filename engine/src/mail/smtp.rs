//! Handing messages to the mail server.

use std::time::Duration;

use lettre::{
    AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{Mailbox, SinglePart},
    transport::smtp::AsyncSmtpTransportBuilder,
};
use tokio::time::{Instant, timeout_at};
use usher_domain::{
    Text,
    job::{Attempt, Job},
    wording::one_line,
};

use super::wording::Words;
use crate::Error;

const ERROR_CHARS: usize = 300;

#[derive(Clone)]
pub struct Mailer {
    server: AsyncSmtpTransportBuilder,
    from: Mailbox,
}

/// Connections that end together. One that was cut off in mid-sentence is then never used again.
pub(super) struct Round<'a> {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: &'a Mailbox,
    deadline: Instant,
}

impl Mailer {
    pub fn new(url: &str, from: &str) -> Result<Self, Error> {
        let server = AsyncSmtpTransport::<Tokio1Executor>::from_url(url).map_err(Error::SmtpUrl)?;
        Ok(Self { server, from: from.parse().map_err(Error::MailFrom)? })
    }

    pub(super) fn round(&self, time: Duration) -> Round<'_> {
        Round { transport: self.server.clone().build(), from: &self.from, deadline: Instant::now() + time }
    }
}

impl Round<'_> {
    pub async fn send(&self, letter: &Job, to: &str, words: Words) -> Attempt {
        let message = match self.message(letter, to, words) {
            Ok(message) => message,
            Err(error) => return Attempt::Rejected(brief(error)),
        };
        if self.deadline <= Instant::now() {
            return Attempt::Failed("the mail server is too slow".into());
        }
        match timeout_at(self.deadline, self.transport.send(message)).await {
            Ok(Ok(_)) => Attempt::Done,
            // Other permanent replies, such as a refused password, are about the settings and not the letter.
            Ok(Err(error)) if error.status().is_some_and(|code| (550..=554).contains(&u16::from(code))) => {
                Attempt::Rejected(brief(error))
            }
            Ok(Err(error)) => Attempt::Failed(brief(error)),
            Err(_) => Attempt::Failed("the mail server did not answer in time".into()),
        }
    }

    fn message(&self, letter: &Job, to: &str, words: Words) -> Result<Message, Box<dyn std::error::Error>> {
        // The same on every attempt, so that a mailbox can tell a repeat.
        let id = format!("<{}.{}@{}>", letter.id, letter.created_at.0, self.from.email.domain());
        let message = Message::builder().message_id(Some(id)).from(self.from.clone());
        // Readers decode whatever looks like an encoded word, which an invisible joiner prevents.
        let subject = one_line(&words.subject).replace("=?", "=\u{2060}?");
        let message = message.to(Mailbox::new(None, to.parse()?)).subject(subject);
        Ok(message.singlepart(SinglePart::plain(words.body))?)
    }
}

fn brief(error: impl ToString) -> Text {
    one_line(&error.to_string()).chars().take(ERROR_CHARS).collect::<String>().into()
}

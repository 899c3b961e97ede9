//! The options for the servers that Usher talks to: the card gateway and the mail server.

use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use usher_domain::TopUp;
use usher_engine::{Gateway, Mailer};

use super::options::secret;

/// Toss asks its clients to wait this long for an answer.
const TOSS_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Services {
    /// Where Toss Payments' API is, for --top-up toss
    #[arg(long, env = "USHER_TOSS_URL", default_value = "https://api.tosspayments.com", value_name = "URL")]
    toss_url: String,

    /// The mail server, such as smtps://USER:PASSWORD@HOST; without one, no mail is sent
    ///
    /// For STARTTLS use smtp://USER:PASSWORD@HOST:587?tls=required. With a password, give it as the variable.
    #[arg(long, env = "USHER_SMTP_URL", value_name = "URL", hide_env_values = true, requires = "mail_from")]
    smtp_url: Option<String>,

    /// The sender of mail, such as "Tickets <tickets@example.org>"
    #[arg(long, env = "USHER_MAIL_FROM", value_name = "ADDRESS", requires = "smtp_url")]
    mail_from: Option<String>,
}

impl Services {
    pub fn gateway(&self, top_up: TopUp, demo: bool) -> anyhow::Result<Option<Gateway>> {
        if top_up != TopUp::Toss {
            return Ok(None);
        }
        ensure!(!demo, "the demo's money is play money: use --top-up toss with `usher serve`");
        let key = secret("USHER_TOSS_SECRET_KEY")
            .context("--top-up toss needs the secret key from Toss's developer centre in USHER_TOSS_SECRET_KEY")?;
        Ok(Some(Gateway::new(&self.toss_url, key, TOSS_TIMEOUT)?))
    }

    pub fn mailer(&self) -> anyhow::Result<Option<Mailer>> {
        let given = self.smtp_url.as_ref().zip(self.mail_from.as_ref());
        Ok(given.map(|(url, from)| Mailer::new(url, from)).transpose()?)
    }
}

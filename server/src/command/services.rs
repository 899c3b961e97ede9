//! The options for the servers that Usher talks to: the card gateway and the mail server.

use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum, value_parser};
use usher_domain::TopUp;
use usher_engine::{Gateway, Mailer};

use super::options::secret;

/// Toss asks its clients to wait this long for an answer.
const TOSS_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, ValueEnum)]
enum GatewayName {
    Toss,
}

#[derive(Args)]
pub struct Services {
    /// Take cards at checkout, through this gateway
    #[arg(long, env = "USHER_GATEWAY", value_enum, value_name = "NAME", ignore_case = true)]
    gateway: Option<GatewayName>,

    /// How many refunds all nodes together send to the gateway in a second
    #[arg(long, env = "USHER_RETURNS_PER_SECOND", default_value_t = Gateway::RETURNS_PER_SECOND, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000))]
    returns_per_second: u32,

    /// Where Toss Payments' API is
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
        let option = match (self.gateway, top_up) {
            (Some(GatewayName::Toss), _) => "--gateway toss",
            (None, TopUp::Card) => "--top-up toss",
            (None, _) => return Ok(None),
        };
        ensure!(!demo, "the demo's money is play money: use {option} with `usher serve`");
        let key = secret("USHER_TOSS_SECRET_KEY").with_context(|| {
            format!("{option} needs the secret key from Toss's developer centre in USHER_TOSS_SECRET_KEY")
        })?;
        let is_other_kind =
            ["_gsk_", "_gck_", "_ck_"].iter().any(|kind| key.get(4..).is_some_and(|rest| rest.starts_with(kind)));
        ensure!(
            !is_other_kind,
            "USHER_TOSS_SECRET_KEY holds a client key or a payment widget's key: use the API secret key, which begins with test_sk_ or live_sk_"
        );
        Ok(Some(Gateway::new(&self.toss_url, key, TOSS_TIMEOUT)?.paced(self.returns_per_second)))
    }

    pub fn mailer(&self) -> anyhow::Result<Option<Mailer>> {
        let given = self.smtp_url.as_ref().zip(self.mail_from.as_ref());
        Ok(given.map(|(url, from)| Mailer::new(url, from)).transpose()?)
    }
}

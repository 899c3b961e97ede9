//! The options that commands share, and the checks on them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use anyhow::{anyhow, ensure};
use axum::http::Uri;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use ipnet::IpNet;
use usher_domain::{Audience, Site, TopUp};
use usher_engine::zone::Zone;
use usher_engine::{Config, Error};

use super::services::Services;
use crate::http::{Policy, TrustedProxies};

const API_KEY_CHARS: usize = 32;

#[derive(Args)]
pub struct Database {
    /// sqlite://FILE, or postgres://USER:PASSWORD@HOST/NAME, which any number of nodes may share
    #[arg(id = "database", long, env = "USHER_DATABASE", default_value = "sqlite://usher.db", value_name = "URL")]
    #[arg(hide_env_values = true)]
    pub url: String,
}

impl Database {
    /// Of a server's address it names only the host: the rest may hold a password, however it was mistyped.
    pub fn trouble(&self, error: &Error) -> anyhow::Error {
        let place = match self.url.parse::<Uri>().as_ref().map(Uri::host) {
            _ if self.url.starts_with("sqlite:") => format!(" {}", self.url),
            Ok(Some(host)) if self.url.starts_with("postgres") => format!(" at {host}"),
            _ => String::new(),
        };
        anyhow!("cannot use the database{place} (set by --database): {}", with_cure(error))
    }
}

pub fn with_cure(error: &Error) -> String {
    error.cure().map_or_else(|| error.to_string(), |cure| format!("{error}; {cure}"))
}

#[derive(Args)]
pub struct Address {
    /// Where to take connections; 0.0.0.0:3000 takes them from other machines too
    #[arg(long, env = "USHER_LISTEN", default_value = "127.0.0.1:3000", value_name = "HOST:PORT", value_parser = socket)]
    pub listen: SocketAddr,

    /// The address that people type, such as https://tickets.example.org [default: from --listen]
    ///
    /// Links in mail begin with it, and with https cookies are marked Secure.
    #[arg(long, env = "USHER_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    public_url: Option<String>,
}

impl Address {
    /// `bound` differs from `listen` when the system chose the port.
    pub fn public_url(&self, mut bound: SocketAddr) -> String {
        if bound.ip().is_unspecified() {
            bound.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        self.public_url.clone().unwrap_or_else(|| format!("http://{bound}"))
    }
}

#[derive(Args)]
pub struct Serving {
    #[command(flatten)]
    pub address: Address,

    #[command(flatten)]
    pub database: Database,

    /// The site's time zone, which decides when a day begins
    #[arg(long, env = "USHER_ZONE", default_value = "Asia/Seoul", value_parser = zone)]
    zone: String,

    /// How buyers fund their wallet: only by organisers' credit and vouchers, with free points, or by card
    ///
    /// `toss` stores card money in wallets, and implies --gateway toss.
    #[arg(long, env = "USHER_TOP_UP", default_value = "off", value_name = "HOW", ignore_case = true)]
    #[arg(value_parser = one_of([("off", TopUp::Off), ("free", TopUp::Free), ("toss", TopUp::Card)]))]
    top_up: TopUp,

    #[command(flatten)]
    services: Services,

    /// Who may read lectures
    #[arg(long, env = "USHER_LECTURES", default_value = "staff", value_name = "WHO", ignore_case = true)]
    #[arg(value_parser = one_of([("staff", Audience::Staff), ("public", Audience::Public)]))]
    lectures: Audience,

    /// Addresses or networks whose X-Forwarded-For is believed, such as 127.0.0.1,10.0.0.0/8
    #[arg(long, env = "USHER_TRUSTED_PROXIES", value_name = "LIST", value_delimiter = ',', value_parser = network)]
    trusted_proxies: Vec<IpNet>,

    /// How long a client may stay silent, or take over a request's headers
    #[arg(long, env = "USHER_CLIENT_TIMEOUT", default_value_t = 30, value_name = "SECONDS")]
    #[arg(value_parser = value_parser!(u64).range(1..=3_600))]
    client_timeout: u64,

    /// Serve Prometheus metrics at /metrics on this address, which should not be public
    #[arg(long, env = "USHER_METRICS_LISTEN", value_name = "HOST:PORT", value_parser = socket)]
    pub metrics_listen: Option<SocketAddr>,

    /// Log every request, and not only those that fail or are slow
    #[arg(long, env = "USHER_ACCESS_LOG", value_parser = BoolishValueParser::new(), help_heading = "Logging")]
    access_log: bool,
}

/// Secrets are variables only: arguments can be read by every user of the machine.
pub const SECRETS_HELP: &str = "Secrets, as variables only:
  USHER_API_KEY          An organiser's API key, of 32 characters or more
  USHER_TOSS_SECRET_KEY  The secret key for --gateway toss";

impl Serving {
    pub fn config(&self, bound: SocketAddr, demo: bool) -> anyhow::Result<Config> {
        let api_key = secret("USHER_API_KEY");
        ensure!(
            api_key
                .as_ref()
                .is_none_or(|key| key.len() >= API_KEY_CHARS && key.bytes().all(|byte| byte.is_ascii_graphic())),
            "USHER_API_KEY must be {API_KEY_CHARS} or more ASCII characters without spaces: `openssl rand -hex 24` makes one"
        );
        let (gateway, mailer) = (self.services.gateway(self.top_up, demo)?, self.services.mailer()?);
        let site = Site {
            zone: self.zone.as_str().into(),
            public_url: self.address.public_url(bound).into(),
            top_up: self.top_up,
            lectures: self.lectures,
            sends_mail: mailer.is_some(),
            demo,
            ..Site::default()
        };
        Ok(Config { database: self.database.url.clone(), site, api_key, gateway, mailer, ..Config::default() })
    }

    pub fn policy(&self) -> Policy {
        Policy {
            proxies: TrustedProxies(self.trusted_proxies.clone()),
            client_timeout: Duration::from_secs(self.client_timeout),
            access_log: self.access_log,
        }
    }
}

pub fn secret(variable: &str) -> Option<String> {
    std::env::var(variable).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    words: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words.map(|(word, _)| word)).try_map(move |given| {
        words.iter().find_map(|(word, value)| word.eq_ignore_ascii_case(&given).then_some(*value)).ok_or("unknown word")
    })
}

fn socket(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("give a host and a port, such as 127.0.0.1:3000")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.or(Err("give addresses or networks between commas, such as 127.0.0.1,10.0.0.0/8"))
}

fn zone(name: &str) -> Result<String, &'static str> {
    Zone::get(name).map(|zone| zone.name().to_string()).or(Err("give an IANA name, such as Asia/Seoul"))
}

/// Spelled as a browser spells `Origin`, which it is compared with.
fn origin(text: &str) -> Result<String, &'static str> {
    const USAGE: &str = "give a scheme and a host, such as https://tickets.example.org";
    let url: Uri = text.trim().to_ascii_lowercase().parse().or(Err(USAGE))?;
    let (scheme, usual_port) = match url.scheme_str() {
        Some("http") => ("http", ":80"),
        Some("https") => ("https", ":443"),
        _ => return Err(USAGE),
    };
    let host = url.authority().map(|host| host.as_str()).filter(|host| !host.contains('@')).ok_or(USAGE)?;
    if url.path() != "/" || url.query().is_some() {
        return Err(
            "Usher cannot be served under a path: give it a host of its own, such as https://tickets.example.org",
        );
    }
    Ok(format!("{scheme}://{}", host.strip_suffix(usual_port).unwrap_or(host)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_url_is_spelled_as_an_origin() {
        assert_eq!(origin("HTTPS://Tickets.example.org:443/").unwrap(), "https://tickets.example.org");
        assert_eq!(origin("http://[::1]:8080").unwrap(), "http://[::1]:8080");
        for url in ["tickets.example.org", "ftp://example.org", "https://a:b@example.org", "https://example.org/shop"] {
            assert!(origin(url).is_err(), "{url}");
        }
    }

    #[test]
    fn an_error_names_the_database_without_its_password() {
        let trouble = |url: &str| Database { url: url.into() }.trouble(&Error::NoSchema).to_string();
        assert!(trouble("postgres://usher:hunter2@db/usher").contains("at db "));
        for url in [
            "postgres://usher:hunter2@db/usher",
            "postgres://db/usher?password=hunter2",
            "postgres://usher:hunter2?@db/usher",
            "postgres://usher:a@b/hunter2@db/usher",
            "host=db password=hunter2",
        ] {
            assert!(!trouble(url).contains("hunter2"), "{}", trouble(url));
        }
    }
}

//! The operator's settings that rules depend on.

use crate::{Text, Won};

words! {
    /// How buyers fund their own wallet.
    #[derive(Default)]
    pub enum TopUp {
        #[default]
        Off,
        Free,
        Card,
    }

    /// Who may read lectures.
    #[derive(Default)]
    pub enum Audience {
        #[default]
        Staff,
        Public,
    }
}

/// What the rules need to know of the card gateway.
#[derive(Clone, Debug)]
pub struct GatewayTerms {
    /// Stored with each payment, which only the same gateway can pay back.
    pub name: Text,
    /// The least that it charges to a card.
    pub minimum: Won,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub zone: Text,
    /// The base of links, with no slash at its end.
    pub public_url: Text,
    pub top_up: TopUp,
    /// With one, a hold can be paid by card.
    pub gateway: Option<GatewayTerms>,
    pub lectures: Audience,
    /// Whether a mail server is set. Without one, no letters are queued.
    pub sends_mail: bool,
    /// Sample data and play money, in a database of its own.
    pub demo: bool,
}

impl Site {
    pub fn is_https(&self) -> bool {
        self.public_url.starts_with("https:")
    }
}

impl Default for Site {
    fn default() -> Self {
        Self {
            zone: "Asia/Seoul".into(),
            public_url: "http://127.0.0.1:3000".into(),
            top_up: TopUp::default(),
            gateway: None,
            lectures: Audience::default(),
            sends_mail: false,
            demo: false,
        }
    }
}

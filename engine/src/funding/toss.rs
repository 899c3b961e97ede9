//! The four calls that Usher makes to Toss Payments' core API, version 2022-11-16.

use std::{net::IpAddr, time::Duration};

use reqwest::{Client, RequestBuilder, StatusCode, Url, redirect};
use serde::Deserialize;
use serde_json::json;
use usher_domain::{
    Text, Won,
    funding::{CardPayment, Verdict},
};

use crate::Error;

/// Errors below 500 that leave open whether the request was, or will be, carried out.
const UNDECIDED: [&str; 4] =
    ["PROVIDER_ERROR", "ALREADY_PROCESSING_REQUEST", "FORBIDDEN_CONSECUTIVE_REQUEST", STILL_PROCESSING];
const STILL_PROCESSING: &str = "IDEMPOTENT_REQUEST_PROCESSING";
/// Pauses while an earlier request with the same key is being processed.
const PAUSE_MILLIS: [u64; 4] = [100, 400, 1_000, 2_000];

#[derive(Clone)]
pub struct Gateway {
    client: Client,
    url: Url,
    secret_key: String,
}

pub(super) enum Failure {
    /// Toss's code for why it did not do it.
    Refused(Text),
    /// It may or may not have been done.
    Unknown(Text),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Payment {
    payment_key: Text,
    order_id: Text,
    status: Text,
    currency: Text,
    balance_amount: Won,
    checkout: Option<Window>,
    cancels: Option<Vec<Cancel>>,
    failure: Option<Problem>,
}

#[derive(Deserialize)]
struct Window {
    url: Text,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cancel {
    cancel_reason: Text,
}

#[derive(Deserialize)]
struct Problem {
    code: Text,
}

impl Gateway {
    pub fn new(url: &str, secret_key: String, timeout: Duration) -> Result<Self, Error> {
        let url = private_url(url).ok_or(Error::TossUrl)?;
        // It fails only when a provider is installed already.
        #[expect(deprecated, reason = "the database and mail use ring too, and the alternative is a large C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().timeout(timeout).redirect(redirect::Policy::none());
        let client = if url.scheme() == "http" { client.no_proxy() } else { client };
        Ok(Self { client: client.build().map_err(Error::TossClient)?, url, secret_key })
    }

    /// Makes a payment window. Gives the payment's key and the window's address.
    pub(super) async fn open(&self, payment: &CardPayment, name: &str, site: &str) -> Result<(Text, Text), Failure> {
        let body = json!({
            "method": "카드",
            "amount": payment.amount,
            "orderId": payment.reference,
            "orderName": name,
            "successUrl": format!("{site}/card-payments/return"),
            "failUrl": format!("{site}/card-payments/{}", payment.id),
        });
        let request = self.client.post(self.address(&[])).header("Idempotency-Key", &*payment.reference).json(&body);
        let Payment { payment_key, checkout, .. } = self.call(request).await?;
        let url = checkout.and_then(|window| private_url(&window.url));
        Ok((payment_key, url.ok_or_else(|| Failure::Unknown("no usable checkout.url".into()))?.as_str().into()))
    }

    /// Carries no idempotency key: Toss confirms a payment only once, and would repeat a passing error for a key.
    pub(super) async fn confirm(&self, key: &str, payment: &CardPayment) -> Result<Payment, Failure> {
        let body = json!({ "paymentKey": key, "orderId": payment.reference, "amount": payment.amount });
        self.call(self.client.post(self.address(&["confirm"])).json(&body)).await
    }

    pub(super) async fn look_up(&self, key: &str) -> Result<Payment, Failure> {
        self.call(self.client.get(self.address(&[key]))).await
    }

    /// `name` is both the idempotency key and the reason, by which [`Payment::has_cancel`] finds it.
    pub(super) async fn cancel(&self, key: &str, amount: Won, name: &str) -> Result<Payment, Failure> {
        let body = json!({ "cancelReason": name, "cancelAmount": amount });
        self.call(self.client.post(self.address(&[key, "cancel"])).header("Idempotency-Key", name).json(&body)).await
    }

    fn address(&self, rest: &[&str]) -> Url {
        let mut url = self.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(["v1", "payments"]).extend(rest);
        }
        url
    }

    async fn call(&self, request: RequestBuilder) -> Result<Payment, Failure> {
        let request = request.basic_auth(&self.secret_key, Some(""));
        for (pause, copy) in PAUSE_MILLIS.into_iter().zip(std::iter::from_fn(|| request.try_clone())) {
            match send(copy).await {
                Err(Failure::Unknown(code)) if *code == *STILL_PROCESSING => {
                    tokio::time::sleep(Duration::from_millis(pause)).await;
                }
                answer => return answer,
            }
        }
        send(request).await
    }
}

async fn send(request: RequestBuilder) -> Result<Payment, Failure> {
    let reply = request.send().await?;
    let status = reply.status();
    if status.is_success() {
        return Ok(reply.json().await?);
    }
    let Problem { code } = reply.json().await.map_err(|_| Failure::Unknown(format!("HTTP {status}").into()))?;
    let decided = matches!(status, StatusCode::BAD_REQUEST | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND)
        && !UNDECIDED.contains(&&*code);
    tracing::warn!(%status, %code, "Toss Payments answered with an error");
    Err(if decided { Failure::Refused(code) } else { Failure::Unknown(code) })
}

/// An address that nobody on the way can read.
fn private_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    let host = url.host_str()?.trim_matches(['[', ']']);
    let local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    (url.scheme() == "https" || (url.scheme() == "http" && local)).then_some(url)
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        // The address holds a payment's key.
        let error = error.without_url();
        tracing::warn!(?error, "Toss Payments did not answer");
        Self::Unknown(if error.is_timeout() { "timed out".into() } else { error.to_string().into() })
    }
}

impl Failure {
    pub fn cause(self) -> Text {
        let (Self::Refused(cause) | Self::Unknown(cause)) = self;
        cause
    }
}

impl Payment {
    /// The buyer has agreed, and Toss waits for the confirmation.
    pub fn awaits_confirmation(&self) -> bool {
        *self.status == *"IN_PROGRESS"
    }

    pub fn has_cancel(&self, name: &str) -> bool {
        self.cancels.iter().flatten().any(|cancel| *cancel.cancel_reason == *name)
    }
}

pub(super) fn verdict(answer: Result<Payment, Failure>) -> Verdict {
    let payment = match answer {
        Ok(payment) => payment,
        Err(Failure::Refused(code)) if *code == *"NOT_FOUND_PAYMENT" => return Verdict::Waiting,
        Err(failure) => return Verdict::Unknown(failure.cause()),
    };
    let Payment { order_id, status, currency, balance_amount, failure, .. } = payment;
    match &*status {
        "DONE" | "PARTIAL_CANCELED" => Verdict::Taken { reference: order_id, amount: balance_amount, currency },
        "ABORTED" | "EXPIRED" | "CANCELED" => Verdict::Ended(failure.map_or(status, |problem| problem.code)),
        "READY" | "IN_PROGRESS" => Verdict::Waiting,
        _ => Verdict::Unknown(status),
    }
}

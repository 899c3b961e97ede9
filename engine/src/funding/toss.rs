//! The four calls that Usher makes to Toss Payments' core API.
//!
//! A store's API version is set at Toss and not by the request, so replies are read for few fields, and leniently.

use std::{net::IpAddr, time::Duration};

use reqwest::{Client, RequestBuilder, StatusCode, Url, redirect};
use serde::Deserialize;
use serde_json::json;
use usher_domain::{
    GatewayTerms, Text, Won,
    funding::{CardPayment, Verdict},
};

use crate::Error;

const MINIMUM: Won = Won(100);
/// Errors below 500 that another request may not get.
const PASSING: [&str; 4] =
    ["PROVIDER_ERROR", "NOT_AVAILABLE_BANK", "FORBIDDEN_CONSECUTIVE_REQUEST", "INCORRECT_BASIC_AUTH_FORMAT"];
/// The store has reached a limit, so every other cancellation would be refused too.
const AT_A_LIMIT: [&str; 2] = ["EXCEED_CANCEL_LIMIT", "EXCEED_MAX_REFUND_AMOUNT"];
/// An earlier request has not ended, so these say nothing of its outcome.
const UNDER_WAY: [&str; 2] = ["ALREADY_PROCESSING_REQUEST", STILL_PROCESSING];
const STILL_PROCESSING: &str = "IDEMPOTENT_REQUEST_PROCESSING";
/// Pauses while an earlier request with the same key is being processed.
const PAUSE_MILLIS: [u64; 4] = [100, 400, 1_000, 2_000];

#[derive(Clone)]
pub struct Gateway {
    client: Client,
    url: Url,
    secret_key: String,
    returns_per_second: u32,
}

/// Each holds Toss's code, or what went wrong on the way.
#[derive(Clone)]
pub(super) enum Failure {
    /// It was not done, and will not be.
    Refused(Text),
    /// Toss answered with an error that may pass.
    Passing(Text),
    /// Toss asks for fewer calls.
    Throttled(Text),
    /// It may have been done, or may still be.
    Unanswered(Text),
}

pub(super) struct PaymentWindow {
    pub key: Text,
    pub url: Text,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Payment {
    payment_key: Text,
    order_id: Text,
    status: Text,
    currency: Text,
    pub balance_amount: Won,
    checkout: Option<Window>,
    cancels: Option<Vec<Cancel>>,
}

#[derive(Deserialize)]
struct Window {
    url: Text,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cancel {
    cancel_reason: Text,
    pub transaction_key: Option<Text>,
    /// Not in every version.
    pub cancel_status: Option<Text>,
}

#[derive(Deserialize)]
struct Problem {
    code: Text,
}

impl Gateway {
    pub const RETURNS_PER_SECOND: u32 = 10;

    pub fn new(url: &str, secret_key: String, timeout: Duration) -> Result<Self, Error> {
        let url = private_url(url).ok_or(Error::TossUrl)?;
        // It fails only when a provider is installed already.
        #[expect(deprecated, reason = "the database and mail use ring too, and the alternative is a large C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().timeout(timeout).redirect(redirect::Policy::none());
        let client = if url.scheme() == "http" { client.no_proxy() } else { client };
        Ok(Self {
            client: client.build().map_err(Error::TossClient)?,
            url,
            secret_key,
            returns_per_second: Self::RETURNS_PER_SECOND,
        })
    }

    /// Sets how many returns all nodes together send in a second.
    pub fn paced(self, returns_per_second: u32) -> Self {
        Self { returns_per_second, ..self }
    }

    pub(crate) fn returns_per_second(&self) -> u32 {
        self.returns_per_second
    }

    pub(crate) fn terms(&self) -> GatewayTerms {
        GatewayTerms { name: "toss".into(), minimum: MINIMUM }
    }

    pub(super) async fn open(&self, payment: &CardPayment, name: &str, site: &str) -> Result<PaymentWindow, Failure> {
        // Toss's English guide asks for `returnUrl`, and its Korean reference for the other two.
        let body = json!({
            "method": "CARD",
            "amount": payment.amount,
            "orderId": payment.reference,
            "orderName": name,
            "returnUrl": format!("{site}/card-payments/return"),
            "successUrl": format!("{site}/card-payments/return"),
            "failUrl": format!("{site}/card-payments/{}", payment.reference),
        });
        let request = once(self.client.post(self.address(&[])), &payment.reference, payment.errors);
        let Payment { payment_key, checkout, .. } = self.call(request.json(&body)).await?;
        let url = checkout.and_then(|window| private_url(&window.url));
        let url = url.ok_or_else(|| Failure::Unanswered("no usable checkout.url".into()))?;
        Ok(PaymentWindow { key: payment_key, url: url.as_str().into() })
    }

    /// Carries no idempotency key: Toss confirms a payment only once, and would repeat a passing error for a key.
    pub(super) async fn confirm(&self, key: &str, payment: &CardPayment) -> Result<Payment, Failure> {
        let body = json!({ "paymentKey": key, "orderId": payment.reference, "amount": payment.amount });
        self.call(self.client.post(self.address(&["confirm"])).json(&body)).await
    }

    pub(super) async fn look_up(&self, key: &str) -> Result<Payment, Failure> {
        self.call(self.client.get(self.address(&[key]))).await
    }

    /// `name` is given as the reason, by which [`Payment::cancel_named`] finds it.
    pub(super) async fn cancel(&self, key: &str, amount: Won, name: &str, errors: u32) -> Result<Payment, Failure> {
        let body = json!({ "cancelReason": name, "cancelAmount": amount });
        self.call(once(self.client.post(self.address(&[key, "cancel"])), name, errors).json(&body)).await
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
                Err(Failure::Unanswered(code)) if *code == *STILL_PROCESSING => {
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
    let code = reply.json::<Problem>().await.ok().map(|problem| problem.code);
    tracing::warn!(%status, ?code, "Toss Payments answered with an error");
    let is_final = matches!(status, StatusCode::BAD_REQUEST | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND);
    Err(match code {
        _ if status == StatusCode::TOO_MANY_REQUESTS => Failure::Throttled(format!("HTTP {status}").into()),
        // Something on the way answered, and Toss may not have.
        None => Failure::Unanswered(format!("HTTP {status}").into()),
        Some(code) if AT_A_LIMIT.contains(&&*code) => Failure::Throttled(code),
        Some(code) if UNDER_WAY.contains(&&*code) => Failure::Unanswered(code),
        Some(code) if is_final && !PASSING.contains(&&*code) => Failure::Refused(code),
        Some(code) => Failure::Passing(code),
    })
}

/// Toss repeats its answer to a key for 15 days, an error too, so a request after an error needs a new one.
fn once(request: RequestBuilder, name: &str, errors: u32) -> RequestBuilder {
    request.header("Idempotency-Key", if errors == 0 { name.to_owned() } else { format!("{name}-{errors}") })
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
        if error.is_timeout() { Self::timed_out() } else { Self::Unanswered(error.to_string().into()) }
    }
}

impl Failure {
    pub fn timed_out() -> Self {
        Self::Unanswered("timed out".into())
    }

    pub fn cause(self) -> Text {
        let (Self::Refused(cause) | Self::Passing(cause) | Self::Throttled(cause) | Self::Unanswered(cause)) = self;
        cause
    }
}

impl Payment {
    /// The buyer has agreed, and Toss waits for the confirmation.
    pub fn awaits_confirmation(&self) -> bool {
        *self.status == *"IN_PROGRESS"
    }

    pub fn cancel_named(&self, name: &str) -> Option<&Cancel> {
        self.cancels.iter().flatten().find(|cancel| *cancel.cancel_reason == *name)
    }
}

pub(super) fn verdict(answer: Result<Payment, Failure>) -> Verdict {
    let payment = match answer {
        Ok(payment) => payment,
        Err(Failure::Refused(code)) if *code == *"NOT_FOUND_PAYMENT" => return Verdict::Waiting,
        Err(failure) => return Verdict::Unknown(failure.cause()),
    };
    let Payment { order_id, status, currency, balance_amount, .. } = payment;
    match &*status {
        "DONE" | "PARTIAL_CANCELED" => Verdict::Taken { reference: order_id, amount: balance_amount, currency },
        "ABORTED" | "EXPIRED" | "CANCELED" => Verdict::Ended,
        "READY" | "IN_PROGRESS" => Verdict::Waiting,
        _ => Verdict::Unknown(status),
    }
}

//! What server functions answer, and how islands ask.

use std::future::{pending, poll_fn};
use std::pin::pin;
use std::task::Poll;

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::server_fn::codec::JsonEncoding;
use serde::{Deserialize, Serialize};
use usher_domain::Lang;

use super::browser;

/// A reply that takes longer is given up as lost.
const PATIENCE_MILLIS: u32 = 15_000;

/// A refusal is an answer like any other, since an `Err` would go out as a 500.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Answer<T> {
    Value(T),
    /// The reason, in the reader's language.
    Refused(String),
    /// The matter goes on at another page.
    Go(String),
}

#[cfg(feature = "ssr")]
impl<T> Answer<T> {
    pub fn of(result: Result<T, usher_domain::Refusal>, lang: Lang) -> Self {
        let refused = |refusal: usher_domain::Refusal| {
            let reason = crate::ui::explain(&refusal, lang);
            if let Some(Fault(fault)) = use_context().filter(|_| refusal.code == usher_domain::Code::Unexpected) {
                fault.get_or_init(|| refusal);
            }
            Self::Refused(reason)
        };
        result.map_or_else(refused, Self::Value)
    }
}

/// Where a server function leaves a fault of the server's own, for the request's line in the log.
#[cfg(feature = "ssr")]
#[derive(Clone, Default)]
pub struct Fault(pub std::sync::Arc<std::sync::OnceLock<usher_domain::Refusal>>);

/// No usable answer came: the network, a restart, or a request that does not parse.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unanswered;

impl FromServerFnError for Unanswered {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(_: ServerFnErrorErr) -> Self {
        Self
    }
}

pub async fn in_time<T>(call: impl Future<Output = Result<T, Unanswered>>) -> Result<T, Unanswered> {
    let (mut call, mut timeout) = (pin!(call), pin!(TimeoutFuture::new(PATIENCE_MILLIS)));
    poll_fn(|context| match call.as_mut().poll(context) {
        Poll::Pending => timeout.as_mut().poll(context).map(|()| Err(Unanswered)),
        answered => answered,
    })
    .await
}

/// The value, or what to tell the person. When the answer is another page, this never returns.
pub async fn ask<T>(call: impl Future<Output = Result<Answer<T>, Unanswered>>, lang: Lang) -> Result<T, String> {
    match in_time(call).await {
        Ok(Answer::Value(value)) => Ok(value),
        Ok(Answer::Refused(reason)) => Err(reason),
        Ok(Answer::Go(path)) => {
            browser::go(&path);
            pending().await
        }
        Err(Unanswered) => Err(lang
            .pick(
                "서버에 연결하지 못했습니다. 다시 시도해 주세요. 중복으로 처리되지 않습니다.",
                "The server did not answer. Try again: nothing will be done twice.",
            )
            .to_owned()),
    }
}

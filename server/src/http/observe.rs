//! Request ids, log lines that hold no secret, and Prometheus metrics.

use std::fmt;
use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::Response;
use axum::routing::get;
use metrics::{Counter, Histogram, counter, histogram};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::net::TcpListener;
use usher_domain::Refusal;
use usher_engine::Engine;

const SLOW: Duration = Duration::from_secs(5);
const UPKEEP: Duration = Duration::from_secs(5);
/// Longer than any word of a route, shorter than any token.
const MAX_WORD_BYTES: usize = 16;

/// This has to happen before anything takes a metric's handle.
pub fn record_metrics() -> anyhow::Result<PrometheusHandle> {
    Ok(PrometheusBuilder::new().install_recorder()?)
}

/// On a listener of their own, so that they are never public by accident.
pub fn serve_metrics(listener: TcpListener, recorder: PrometheusHandle, engine: Engine) {
    let upkeep = recorder.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP).await;
            upkeep.run_upkeep();
        }
    });
    let scrape = move || async move {
        engine.report_lines();
        recorder.render()
    };
    tokio::spawn(axum::serve(listener, Router::new().route("/metrics", get(scrape))).into_future());
}

pub struct Observer {
    /// Starts at random, so that ids differ between nodes and runs.
    next_id: AtomicU64,
    log_all: bool,
    polls: Counter,
    by_class: [Counter; 4],
    seconds: Histogram,
}

pub struct Visit {
    id: u64,
    method: Method,
    uri: Uri,
    client: IpAddr,
    began: Instant,
}

impl Visit {
    pub fn id(&self) -> HeaderValue {
        self.id.into()
    }

    pub fn path(&self) -> &str {
        self.uri.path()
    }
}

impl Observer {
    pub fn new(log_all: bool) -> Self {
        Self {
            next_id: AtomicU64::new(rand::random::<u64>() >> 12),
            log_all,
            polls: counter!("usher_http_polls_total"),
            by_class: ["2xx", "3xx", "4xx", "5xx"]
                .map(|class| counter!("usher_http_requests_total", "status" => class)),
            seconds: histogram!("usher_http_request_seconds"),
        }
    }

    pub fn polled(&self) {
        self.polls.increment(1);
    }

    pub fn begin(&self, method: &Method, uri: &Uri, client: IpAddr) -> Visit {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        Visit { id, method: method.clone(), uri: uri.clone(), client, began: Instant::now() }
    }

    /// In a rush a line for each request would cost more than the requests, so only trouble gets one by default.
    pub fn end(&self, visit: &Visit, response: &Response) {
        let (status, took) = (response.status(), visit.began.elapsed());
        self.seconds.record(took);
        self.by_class[usize::from(status.as_u16() / 100).clamp(2, 5) - 2].increment(1);
        macro_rules! log {
            ($level:ident, $message:literal) => {
                tracing::$level!(
                    request_id = visit.id,
                    method = %visit.method,
                    path = %Masked(visit.uri.path()),
                    status = status.as_u16(),
                    millis = took.as_millis() as u64,
                    client = %visit.client,
                    cause = response.extensions().get::<Refusal>().and_then(|refusal| refusal.cause.as_deref()),
                    $message
                )
            };
        }
        if status == StatusCode::INTERNAL_SERVER_ERROR {
            log!(error, "request failed");
        } else if self.log_all {
            log!(info, "request");
        } else if took > SLOW {
            log!(warn, "slow request");
        }
    }
}

/// A path with only its words and row numbers: one-time links carry their token as a segment.
struct Masked<'a>(&'a str);

impl fmt::Display for Masked<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.split('/').skip(1).try_for_each(|segment| {
            let is_word = segment.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'_' | b'.'));
            let is_number = segment.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
            let is_plain = is_word && segment.split(['-', '_', '.']).all(|word| word.len() <= MAX_WORD_BYTES);
            write!(out, "/{}", if is_plain || (is_number && segment.len() <= 10) { segment } else { "*" })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Masked;

    #[test]
    fn a_logged_path_keeps_its_route_and_loses_its_token() {
        for path in ["/", "/api/v1/available-lectures", "/api/v1/admin/concerts/12/attendees.csv"] {
            assert_eq!(Masked(path).to_string(), path);
        }
        for token in ["9f86d081884c7d659a2feaa0c55ad015", "abcdefabcdefabcdefabcdef", "7KQ2-M9XD-4HRT"] {
            assert_eq!(Masked(&format!("/reset/{token}")).to_string(), "/reset/*");
        }
    }
}

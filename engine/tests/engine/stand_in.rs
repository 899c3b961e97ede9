//! The servers that Usher talks to, on this machine: the same programs as in the browser tests.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

pub struct StandIn {
    pub url: String,
    pub client: reqwest::Client,
    process: Child,
}

impl StandIn {
    pub fn start(name: &str) -> Self {
        let script = format!("{}/../end2end/stand-ins/{name}.js", env!("CARGO_MANIFEST_DIR"));
        let process = Command::new("node").arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.expect("Node.js runs the stand-ins: scripts/test installs it");
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let url = url.expect("the stand-in starts: `npm --prefix end2end ci` installs what it needs").unwrap();
        #[expect(deprecated, reason = "the provider that the engine uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        Self { url, client: client.build().unwrap(), process }
    }

    pub async fn set(&self, settings: Value) {
        self.client.post(format!("{}/control", self.url)).json(&settings).send().await.unwrap();
    }

    pub async fn read(&self, name: &str) -> Value {
        let reply = self.client.get(format!("{}/control", self.url)).send().await.unwrap();
        reply.json::<Value>().await.unwrap()[name].take()
    }

    /// What the card gateway holds of each payment, by its order number.
    pub async fn held(&self) -> BTreeMap<String, i64> {
        let held = |payment: &Value| {
            let is_charged = matches!(payment["status"].as_str(), Some("DONE" | "PARTIAL_CANCELED"));
            (
                payment["orderId"].as_str().unwrap().into(),
                payment["balanceAmount"].as_i64().unwrap() * i64::from(is_charged),
            )
        };
        self.read("payments").await.as_array().unwrap().iter().map(held).collect()
    }

    /// Waits for a request that is on its way to have changed `name`.
    pub async fn until(&self, name: &str, expected: i64) {
        let wait = async { while self.read(name).await != expected {} };
        tokio::time::timeout(std::time::Duration::from_secs(30), wait).await.unwrap();
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

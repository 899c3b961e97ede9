//! Starts `usher` on a database of its own, and talks to it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder, redirect};
use serde_json::Value;
use tempfile::TempDir;

pub const API_KEY: &str = "the-operators-key-of-these-tests-only";

pub fn usher(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_usher"));
    command.args(arguments).current_dir(folder).env_clear().env("USHER_API_KEY", API_KEY);
    command.env("USHER_TOSS_SECRET_KEY", "test_sk_stand_in");
    command
}

pub struct Server {
    pub folder: TempDir,
    pub process: Child,
    /// Host and port.
    pub address: String,
    output: BufReader<ChildStdout>,
    client: Client,
}

impl Server {
    pub async fn serve(options: &[&str]) -> Self {
        Self::start(&[&["serve"], options].concat()).await
    }

    pub async fn start(arguments: &[&str]) -> Self {
        #[expect(deprecated, reason = "these tests speak no TLS, but the client wants a provider")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let folder = tempfile::tempdir().unwrap();
        let mut process = usher(&folder, arguments)
            .args(["--listen", "127.0.0.1:0", "--log-format", "json"])
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let client = Client::builder().no_proxy().redirect(redirect::Policy::none()).build().unwrap();
        let mut server = Self { folder, process, address: String::new(), output, client };
        server.address = server.logged("serving").await["listen"].as_str().unwrap().to_owned();
        server
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.process.id())]).status().unwrap().success());
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Waits for the first log line with this message.
    pub async fn logged(&self, message: &str) -> Value {
        for _ in 0..3_000 {
            let mut lines =
                self.log().lines().filter_map(|line| serde_json::from_str(line).ok()).collect::<Vec<Value>>();
            if let Some(index) = lines.iter().position(|line| line["message"] == message) {
                return lines.swap_remove(index);
            }
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
        panic!("“{message}” was never logged:\n{}", self.log());
    }

    /// The path of the first printed link that begins with `start`.
    pub fn printed_link(&mut self, start: &str) -> String {
        (&mut self.output)
            .lines()
            .map(Result::unwrap)
            .find_map(|line| Some(line[line.find(start)?..].to_owned()))
            .unwrap()
    }

    /// `route` is a method, a space and a path.
    pub fn request(&self, route: &str) -> RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        self.client.request(method.parse().unwrap(), format!("http://{}{path}", self.address))
    }

    /// As the operator; the path is under `/api/v1`.
    pub fn api(&self, route: &str) -> RequestBuilder {
        self.api_as(API_KEY, route)
    }

    pub fn api_as(&self, credential: &str, route: &str) -> RequestBuilder {
        self.request(&route.replacen(' ', " /api/v1", 1)).bearer_auth(credential)
    }

    /// The result of a call by the operator that must succeed.
    pub async fn done(&self, route: &str, body: Value) -> Value {
        self.api(route).json(&body).reply().await.result()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// `null` unless the body is JSON.
    pub json: Value,
}

pub trait Ask {
    async fn reply(self) -> Reply;
}

impl Ask for RequestBuilder {
    async fn reply(self) -> Reply {
        let response = self.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = String::from_utf8_lossy(&response.bytes().await.unwrap()).into_owned();
        Reply { status, headers, json: serde_json::from_str(&text).unwrap_or_default(), text }
    }
}

impl Reply {
    #[track_caller]
    pub fn result(mut self) -> Value {
        assert!(self.status == 204 || self.json["status"] == "SUCCESS", "{self:?}");
        self.json["result"].take()
    }

    /// The status, the code and the fields named, as in `400 INVALID_REQUEST size`.
    #[track_caller]
    pub fn refusal(&self) -> String {
        assert!(self.json["status"] == "FAIL" && self.json["message"].is_string(), "{self:?}");
        let info = &self.json["errorInfo"];
        let fields = info["fieldErrors"].as_array().into_iter().flatten().map(|fault| &fault["field"]);
        let words = [&info["errorCode"]].into_iter().chain(fields).map(|word| word.as_str().unwrap());
        format!("{} {}", self.status, words.collect::<Vec<_>>().join(" "))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

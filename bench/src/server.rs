//! One `usher serve` process.

use std::{
    fs::{self, File},
    net::TcpListener,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::{Api, Connection, Request};

pub const API_KEY: &str = "a-key-for-throw-away-servers-on-loopback";
const START_TIME: Duration = Duration::from_secs(60);

/// Killed when it is dropped.
pub struct Server {
    pub port: u16,
    pub database: String,
    /// The working folder, which holds the log and a SQLite database.
    pub folder: Arc<TempDir>,
    /// A program to start Usher through, and its arguments. It must `exec` what follows them.
    pub wrapper: Vec<String>,
    pub options: Vec<String>,
    binary: PathBuf,
    process: Option<Child>,
}

impl Server {
    /// Nothing runs until [`Server::start`].
    pub fn new(binary: &Path, database: &str) -> Result<Self> {
        Ok(Self {
            port: Self::free_port()?,
            database: database.into(),
            folder: Arc::new(tempfile::Builder::new().prefix("usher-").tempdir()?),
            wrapper: Vec::new(),
            options: ["--top-up", "free"].map(String::from).into(),
            binary: binary.canonicalize().with_context(|| format!("no binary at {}", binary.display()))?,
            process: None,
        })
    }

    pub fn free_port() -> Result<u16> {
        Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
    }

    /// Starts it, killing it first if it runs, and gives the time until it was ready.
    pub async fn start(&mut self) -> Result<Duration> {
        self.kill();
        let (began, log) = (Instant::now(), File::options().create(true).append(true).open(self.log())?);
        let mut command = self.command(&self.wrapper, &["serve", "--listen", &format!("127.0.0.1:{}", self.port)]);
        let process = self.process.insert(command.args(&self.options).stdout(log.try_clone()?).stderr(log).spawn()?);
        while process.try_wait()?.is_none() && began.elapsed() < START_TIME {
            if let Ok(mut connection) = Connection::open(self.port).await
                && connection.send(&Request::new("GET", "/readyz")).await.is_ok_and(|reply| reply.status == 200)
            {
                return Ok(began.elapsed());
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        bail!("usher did not get ready:\n{}", fs::read_to_string(self.log())?)
    }

    pub fn api(&self) -> Api {
        Api { port: self.port }
    }

    /// SIGKILL.
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }

    pub fn signal(&self, name: &str) -> Result<()> {
        ensure!(
            Command::new("kill").args(["-s", name, &self.id()?.to_string()]).status()?.success(),
            "no {name} was sent"
        );
        Ok(())
    }

    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.process.as_mut().context("it was not started")?.try_wait()?)
    }

    /// Runs `usher audit` or the like on this server's database. It must exit with 0.
    pub async fn run(&self, arguments: &[&str]) -> Result<()> {
        let output = tokio::process::Command::from(self.command(&[], arguments)).output().await?;
        let said = [output.stdout, output.stderr].concat();
        ensure!(output.status.success(), "usher {} failed: {}", arguments[0], String::from_utf8_lossy(&said));
        Ok(())
    }

    pub fn id(&self) -> Result<u32> {
        Ok(self.process.as_ref().context("it was not started")?.id())
    }

    /// Resident memory, in millions of bytes.
    pub fn megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id()?))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
        Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? * 1024.0 / 1e6)
    }

    pub fn log(&self) -> PathBuf {
        self.folder.path().join(format!("{}.log", self.port))
    }

    fn command(&self, wrapper: &[String], arguments: &[&str]) -> Command {
        let mut command = Command::new("env");
        command.args(wrapper).arg(&self.binary).args(arguments).current_dir(self.folder.path()).stdin(Stdio::null());
        command.env("USHER_API_KEY", API_KEY).env("USHER_DATABASE", &self.database);
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

//! A throw-away PostgreSQL, from `scripts/postgres`.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result, ensure};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/postgres");

/// Stopped and deleted when it is dropped.
pub struct Postgres {
    pub url: String,
    /// A shell inside the script, which has the server's programs on its path.
    shell: Child,
    output: BufReader<ChildStdout>,
}

impl Postgres {
    pub fn start() -> Result<Self> {
        let mut shell = Command::new(SCRIPT).arg("sh").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(shell.stdout.take().context("no pipe")?);
        let mut postgres = Self { url: String::new(), shell, output };
        postgres.url = postgres.shell("echo $USHER_TEST_POSTGRES")?;
        Ok(postgres)
    }

    /// Runs a command line that must succeed, and gives what it printed.
    pub fn shell(&mut self, line: &str) -> Result<String> {
        writeln!(self.shell.stdin.as_mut().context("no pipe")?, "({line}) </dev/null; printf '\\000%s\\n' $?")?;
        let (mut printed, mut status) = (Vec::new(), String::new());
        self.output.read_until(0, &mut printed)?;
        self.output.read_line(&mut status)?;
        ensure!(status.trim() == "0", "this failed: {line}");
        Ok(String::from_utf8(printed)?.trim_end_matches(['\0', '\n']).into())
    }

    pub fn query(&mut self, sql: &str) -> Result<String> {
        self.shell(&format!("psql -XqAt -v ON_ERROR_STOP=1 \"$USHER_TEST_POSTGRES\" -c \"{sql}\""))
    }

    /// Runs `pg_ctl` on this server.
    pub fn control(&mut self, arguments: &str) -> Result<()> {
        self.shell(&format!("cd / && $USHER_TEST_PG_CTL --silent {arguments} >/dev/null")).map(drop)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Waiting closes the shell's input, which ends it and lets the script clean up.
        let _ = self.shell.wait();
    }
}

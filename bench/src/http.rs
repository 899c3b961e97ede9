//! HTTP/1.1 on one kept-alive connection.
//!
//! The driver shares two cores with the server. A general client would cost more than the requests that it measures.

use std::{fmt::Display, io::Write, net::Ipv4Addr};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

#[derive(Clone)]
pub struct Request {
    head: Vec<u8>,
    body: Vec<u8>,
}

impl Request {
    pub fn new(method: &str, path: impl Display) -> Self {
        let mut head = Vec::with_capacity(256);
        let _ = write!(head, "{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n");
        Self { head, body: Vec::new() }
    }

    pub fn api(method: &str, path: impl Display) -> Self {
        Self::new(method, format_args!("/api/v1{path}"))
    }

    pub fn header(mut self, name: &str, value: impl Display) -> Self {
        let _ = write!(self.head, "{name}: {value}\r\n");
        self
    }

    pub fn bearer(self, token: &str) -> Self {
        self.header("Authorization", format_args!("Bearer {token}"))
    }

    pub fn body(self, kind: &str, body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        Self { head: self.header("Content-Type", kind).header("Content-Length", body.len()).head, body }
    }

    pub fn json(self, body: impl Display) -> Self {
        self.body("application/json", body.to_string())
    }
}

pub struct Reply<'a> {
    pub status: u16,
    head: &'a [u8],
    pub body: &'a [u8],
}

impl<'a> Reply<'a> {
    pub fn header(&self, name: &str) -> Option<&'a str> {
        let mut lines = str::from_utf8(self.head).ok()?.lines().filter_map(|line| line.split_once(": "));
        lines.find_map(|(found, value)| found.eq_ignore_ascii_case(name).then_some(value))
    }

    /// Fails unless the reply has this status and this text in its body.
    pub fn expect(&self, status: u16, text: &str) -> Result<&Self> {
        let found = memchr::memmem::find(self.body, text.as_bytes()).is_some();
        ensure!(self.status == status && found, "wanted {status} with {text:?}, got {self}");
        Ok(self)
    }

    /// The first string or number under a name, without parsing the whole body.
    pub fn field(&self, name: &str) -> Result<&'a str> {
        let body = str::from_utf8(self.body)?;
        let (_, rest) = body.split_once(&format!("\"{name}\":")).with_context(|| format!("no {name} in {self}"))?;
        Ok(rest.split([',', '}']).next().unwrap_or_default().trim_matches('"'))
    }

    /// The `result` of a success, or null when it has no body.
    pub fn result(&self) -> Result<Value> {
        ensure!(self.status < 300, "wanted a success, got {self}");
        if self.body.is_empty() {
            return Ok(Value::Null);
        }
        Ok(serde_json::from_slice::<Value>(self.body)?["result"].take())
    }
}

impl Display for Reply<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {}", self.status, String::from_utf8_lossy(&self.body[..self.body.len().min(400)]))
    }
}

pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Connection {
    pub async fn open(port: u16) -> Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, buffer: Vec::with_capacity(4096) })
    }

    /// Sends a request and does not wait for its reply.
    pub async fn write(&mut self, request: &Request) -> Result<()> {
        self.buffer.clear();
        [&request.head[..], b"\r\n", &request.body].iter().for_each(|part| self.buffer.extend_from_slice(part));
        Ok(self.stream.write_all(&self.buffer).await?)
    }

    pub async fn send(&mut self, request: &Request) -> Result<Reply<'_>> {
        self.write(request).await?;
        self.buffer.clear();
        let (status, head_length, body_length) = loop {
            self.read_more().await?;
            if let Some(head) = parse_head(&self.buffer)? {
                break head;
            }
        };
        while self.buffer.len() < head_length + body_length {
            self.read_more().await?;
        }
        let (head, body) = self.buffer.split_at(head_length);
        Ok(Reply { status, head, body })
    }

    async fn read_more(&mut self) -> Result<()> {
        ensure!(self.stream.read_buf(&mut self.buffer).await? > 0, "the server closed the connection");
        Ok(())
    }
}

/// The status, and the lengths of the head and the body, once the head is whole.
fn parse_head(bytes: &[u8]) -> Result<Option<(u16, usize, usize)>> {
    let mut headers = [httparse::EMPTY_HEADER; 24];
    let mut head = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(head_length) = head.parse(bytes)? else { return Ok(None) };
    let length = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let body_length = match (length, head.code) {
        (Some(header), _) => str::from_utf8(header.value)?.parse()?,
        (None, Some(204)) => 0,
        (None, _) => bail!("a reply has no Content-Length"),
    };
    Ok(Some((head.code.unwrap_or_default(), head_length, body_length)))
}

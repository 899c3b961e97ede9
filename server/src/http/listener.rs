//! Accepts connections, bounds how long a client may dawdle, and drains on shutdown.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::Edge;

/// The system cuts this to its own maximum. An on-sale opens with everyone connecting at once.
const BACKLOG: u32 = 65_535;
const MAX_HEAD_BYTES: usize = 32 * 1024;
const DRAIN: Duration = Duration::from_secs(20);
const LINGER: Duration = Duration::from_secs(1);
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves until `stop`, then takes no more connections and finishes the requests under way.
pub async fn serve(listener: TcpListener, edge: Edge, stop: impl Future<Output = ()>) {
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "could not raise the limit on open files; each connection takes one");
    }
    // Each connection holds a receiver, so the channel closes when the last of them ends.
    let connections = watch::Sender::new(());
    let mut stop = pin!(stop);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok((stream, peer)) => drop(tokio::spawn(converse(stream, peer, edge.clone(), connections.subscribe()))),
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::error!(%error, "cannot accept connections; if files ran out, raise `ulimit -n`");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    drop(listener);
    tracing::info!(connections = connections.receiver_count(), "draining");
    connections.send_replace(());
    if timeout(DRAIN, connections.closed()).await.is_err() {
        tracing::warn!("gave up on connections that did not finish");
    }
}

async fn converse(mut stream: TcpStream, peer: SocketAddr, edge: Edge, mut stopping: watch::Receiver<()>) {
    let patience = edge.client_timeout();
    if let Err(error) = tune(&stream, patience) {
        tracing::debug!(%error, "could not set socket options");
    }
    // A count of its own for each connection: one shared by all cores would be fought over on every request.
    let edge = Arc::new(edge);
    let service = service_fn(move |request| {
        let edge = Arc::clone(&edge);
        async move { Ok::<_, Infallible>(edge.answer(request, peer.ip()).await) }
    });
    let mut connection = http1::Builder::new()
        // Otherwise each reply is copied into a buffer, which keeps its largest size for as long as the connection.
        .writev(true)
        .max_buf_size(MAX_HEAD_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(patience)
        .max_header_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(&mut stream), service);
    let ended = tokio::select! {
        biased;
        ended = &mut connection => ended,
        _ = stopping.changed() => {
            std::pin::Pin::new(&mut connection).graceful_shutdown();
            (&mut connection).await
        }
    };
    drop(connection);
    match ended {
        // Closing on a body that is still arriving would reset the connection and lose the refusal with it.
        Ok(()) => drop(timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await),
        Err(error) => tracing::debug!(%error, "connection ended"),
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn tune(stream: &TcpStream, patience: Duration) -> io::Result<()> {
    // Drops a client that asks and then never reads the reply.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(stream).set_tcp_user_timeout(Some(patience))?;
    stream.set_nodelay(true)
}

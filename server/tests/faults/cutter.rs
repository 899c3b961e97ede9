//! A relay in front of PostgreSQL that cuts the connection at COMMIT.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

/// Of this many commits, one is lost on its way there and one's answer on its way back.
const CYCLE: usize = 7;

pub struct Cutter {
    pub url: String,
    commits: Arc<AtomicUsize>,
}

impl Cutter {
    pub async fn before(url: &str) -> Self {
        let server = url.split(['@', '/']).find(|part| part.starts_with("127.0.0.1:")).unwrap().to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let cutter =
            Self { url: url.replace(&server, &listener.local_addr().unwrap().to_string()), commits: Arc::default() };
        let commits = cutter.commits.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, TcpStream::connect(&server).await.unwrap(), commits.clone()));
            }
        });
        cutter
    }

    /// How often it has cut in each of the two ways.
    pub fn cuts(&self) -> usize {
        self.commits.load(SeqCst) / CYCLE
    }
}

async fn relay(mut client: TcpStream, mut server: TcpStream, commits: Arc<AtomicUsize>) -> io::Result<()> {
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let (mut up, mut down) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    loop {
        tokio::select! {
            read = client.read(&mut up) => match &up[..read?] {
                [] => return Ok(()),
                bytes => match bytes.ends_with(b"COMMIT\0").then(|| commits.fetch_add(1, SeqCst) % CYCLE) {
                    Some(3) => return Ok(()),
                    Some(6) => return server.write_all(bytes).await.and(server.read(&mut down).await.map(drop)),
                    _ => server.write_all(bytes).await?,
                },
            },
            read = server.read(&mut down) => match &down[..read?] {
                [] => return Ok(()),
                bytes => client.write_all(bytes).await?,
            },
        }
    }
}

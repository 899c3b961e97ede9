//! Finds the client's address behind the proxies that the operator trusts.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

#[derive(Debug, Clone, Default)]
pub struct TrustedProxies(pub Vec<IpNet>);

impl TrustedProxies {
    /// Walks `X-Forwarded-For` from the right for as long as the hop that wrote it is trusted.
    /// Whatever stands further left came from the client.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let mut client = peer.to_canonical();
        if self.0.is_empty() {
            return client;
        }
        let lines = headers.get_all("x-forwarded-for");
        let mut hops = lines.iter().rev().flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        while self.0.iter().any(|proxy| proxy.contains(&client))
            && let Some(hop) = hops.next().and_then(address)
        {
            client = hop;
        }
        client
    }
}

/// Some load balancers add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|socket| socket.ip()));
    address.ok().map(|address| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use axum::http::{HeaderName, HeaderValue};

    use super::*;

    fn client(peer: &str, lines: &[&[u8]]) -> String {
        let name = HeaderName::from_static("x-forwarded-for");
        let headers = lines.iter().map(|line| (name.clone(), HeaderValue::from_bytes(line).unwrap())).collect();
        TrustedProxies(vec!["10.0.0.0/8".parse().unwrap()]).client(peer.parse().unwrap(), &headers).to_string()
    }

    #[test]
    fn a_stranger_is_not_believed() {
        assert_eq!(client("192.0.2.1", &[b"198.51.100.7"]), "192.0.2.1");
    }

    #[test]
    fn the_client_is_the_last_hop_that_no_trusted_proxy_is() {
        assert_eq!(client("10.0.0.1", &[b"198.51.100.7, 192.0.2.1:4711", b"10.0.0.2"]), "192.0.2.1");
        assert_eq!(client("::ffff:10.0.0.1", &[b"\xFF, 2001:db8::1"]), "2001:db8::1");
    }

    #[test]
    fn rubbish_ends_the_walk() {
        assert_eq!(client("10.0.0.1", &[b"198.51.100.7, unknown"]), "10.0.0.1");
    }
}

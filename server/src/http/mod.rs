//! What stands between a socket and the routes.

mod compress;
mod edge;
mod intake;
mod listener;
mod observe;
mod proxy;

pub use edge::{Edge, Policy};
pub use listener::{bind, serve};
pub use observe::{record_metrics, serve_metrics};
pub use proxy::TrustedProxies;

//! A request body that is cut off when it is too large, too slow or one too many, whoever reads it.

use std::error::Error;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::BoxError;
use futures_util::StreamExt;
use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};
use tokio::sync::Semaphore;
use tokio::time::{Sleep, sleep};
use usher_domain::{Code, Fault, Refusal};

/// A body earns one more second for each of these, so a long upload on a poor line gets through.
const BYTES_PER_EXTRA_SECOND: f64 = 16_384.0;
/// So much of a body is outside any budget, so that signing in and buying go on when a budget is spent.
pub const FREE_BYTES: usize = 8 * 1024;
/// What it costs to keep one more piece of a body, however short the piece is.
const PIECE_BYTES: usize = 64;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum CutOff {
    #[error("the request's body is too large")]
    TooLarge,
    #[error("the request's body came too slowly")]
    TooSlow,
    #[error("too many large bodies are being received")]
    NoRoom,
}

/// Reads a body that is already [`Bounded`]. Its pieces are joined as they come, so many short ones cost nothing more.
pub async fn read_body(body: axum::body::Body) -> Result<Bytes, Refusal> {
    let (mut pieces, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(piece) = pieces.next().await {
        bytes.extend_from_slice(&piece.map_err(|error| refusal(&error))?);
    }
    Ok(bytes.into())
}

fn refusal(error: &(dyn Error + 'static)) -> Refusal {
    let mut causes = std::iter::successors(Some(error), |&error| error.source());
    match causes.find_map(|cause| cause.downcast_ref()) {
        Some(CutOff::TooLarge) => Code::TooLarge.into(),
        Some(CutOff::NoRoom) => Code::Busy.into(),
        _ => Fault::new("본문이 제때 다 도착하지 않았습니다.", "The body did not arrive whole and in time.").at("body"),
    }
}

/// The memory that many bodies share.
pub struct Budget(Arc<Semaphore>);

/// One body's part of a budget. It grows as the body arrives, and goes back when it is dropped.
pub struct Share {
    budget: Arc<Semaphore>,
    bytes: AtomicUsize,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Semaphore::new(bytes)))
    }

    pub fn share(&self) -> Arc<Share> {
        Arc::new(Share { budget: Arc::clone(&self.0), bytes: AtomicUsize::new(0) })
    }
}

impl Share {
    fn grow(&self, bytes: usize) -> Result<(), CutOff> {
        let before = self.bytes.load(Relaxed);
        let charged = (before + bytes).saturating_sub(before.max(FREE_BYTES));
        let charged = u32::try_from(charged).or(Err(CutOff::NoRoom))?;
        self.budget.try_acquire_many(charged).or(Err(CutOff::NoRoom))?.forget();
        self.bytes.store(before + bytes, Relaxed);
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.budget.add_permits(self.bytes.get_mut().saturating_sub(FREE_BYTES));
    }
}

pub struct Bounded {
    body: Incoming,
    room: usize,
    share: Option<Arc<Share>>,
    patience: Duration,
    /// Set only when there is something to wait for: most bodies arrive with their headers.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Bounded {
    /// A body that is known to fit in [`FREE_BYTES`] needs no `share`.
    pub fn new(body: Incoming, max_bytes: usize, share: Option<Arc<Share>>, patience: Duration) -> Self {
        Self { body, room: max_bytes, share, patience, deadline: None }
    }

    fn count(&mut self, bytes: usize) -> Result<(), CutOff> {
        self.room = self.room.checked_sub(bytes).ok_or(CutOff::TooLarge)?;
        if let Some(share) = &self.share {
            share.grow(bytes + PIECE_BYTES)?;
        }
        if let Some(deadline) = &mut self.deadline {
            let later = deadline.deadline() + Duration::from_secs_f64(bytes as f64 / BYTES_PER_EXTRA_SECOND);
            deadline.as_mut().reset(later);
        }
        Ok(())
    }
}

impl Body for Bounded {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let this = self.get_mut();
        let Poll::Ready(frame) = Pin::new(&mut this.body).poll_frame(context) else {
            ready!(this.deadline.get_or_insert_with(|| Box::pin(sleep(this.patience))).as_mut().poll(context));
            return Poll::Ready(Some(Err(CutOff::TooSlow.into())));
        };
        Poll::Ready(frame.map(|frame| {
            let frame = frame?;
            this.count(frame.data_ref().map_or(0, Bytes::len))?;
            // A piece is a view of a whole read buffer, which it would keep alive while the rest is awaited.
            Ok(if this.body.is_end_stream() { frame } else { frame.map_data(|piece| Bytes::copy_from_slice(&piece)) })
        }))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_budget_still_takes_small_bodies_and_comes_back_whole() {
        let budget = Budget::new(100);
        let (large, small) = (budget.share(), budget.share());
        assert_eq!([large.grow(FREE_BYTES - 1), large.grow(101), large.grow(1)], [Ok(()), Ok(()), Err(CutOff::NoRoom)]);
        assert_eq!([small.grow(FREE_BYTES), small.grow(1)], [Ok(()), Err(CutOff::NoRoom)]);
        drop((large, small));
        assert_eq!(budget.0.available_permits(), 100);
    }
}

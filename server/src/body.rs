//! A request body that is cut off when it is too large or too slow, whoever reads it.

use std::error::Error;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::BoxError;
use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};
use tokio::time::{Sleep, sleep};
use usher_domain::{Code, Fault, Refusal};

/// A body earns one more second for each of these, so a long upload on a poor line gets through.
const BYTES_PER_EXTRA_SECOND: f64 = 16_384.0;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum CutOff {
    #[error("the request's body is too large")]
    TooLarge,
    #[error("the request's body came too slowly")]
    TooSlow,
}

/// Reads a body that is already [`Bounded`].
pub async fn read_body(body: axum::body::Body) -> Result<Bytes, Refusal> {
    axum::body::to_bytes(body, usize::MAX).await.map_err(|error| {
        let mut causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        match causes.find_map(|cause| cause.downcast_ref()) {
            Some(CutOff::TooLarge) => Code::TooLarge.into(),
            _ => Fault::new("본문이 제때 다 도착하지 않았습니다.", "The body did not arrive whole and in time.")
                .at("body"),
        }
    })
}

pub struct Bounded {
    body: Incoming,
    room: usize,
    patience: Duration,
    /// Set only when there is something to wait for: most bodies arrive with their headers.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Bounded {
    pub fn new(body: Incoming, max_bytes: usize, patience: Duration) -> Self {
        Self { body, room: max_bytes, patience, deadline: None }
    }

    fn count(&mut self, bytes: usize) -> Result<(), CutOff> {
        self.room = self.room.checked_sub(bytes).ok_or(CutOff::TooLarge)?;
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
            Ok(frame)
        }))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

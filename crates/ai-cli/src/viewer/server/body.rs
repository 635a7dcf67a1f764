//! A reply's bytes, which are read as they are sent, since a log may be large.

use std::io::{self, Cursor, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use hyper::body::{Bytes, Frame, SizeHint};

const PIECE_BYTES: u64 = 256 << 10;

pub struct Body(io::Take<Box<dyn Read + Send>>);

impl Body {
    pub fn new(bytes: impl Read + Send + 'static, length: u64) -> Self {
        Self((Box::new(bytes) as Box<dyn Read + Send>).take(length))
    }
}

impl From<String> for Body {
    fn from(text: String) -> Self {
        let length = text.len() as u64;
        Self::new(Cursor::new(text), length)
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let mut piece = Vec::new();
        let read = self.0.by_ref().take(PIECE_BYTES).read_to_end(&mut piece);
        Poll::Ready(read.map(|count| (count > 0).then(|| Frame::data(piece.into()))).transpose())
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.0.limit())
    }
}

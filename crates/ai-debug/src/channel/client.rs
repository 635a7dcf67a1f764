//! The tool's end of a channel.

use std::fmt;
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use super::wire::{HEADER_BYTES, MAX_REPLY_BYTES, measure};
use super::{DebugMessage, DebugOrigin, DebugReply};
use crate::{DebugError, DebugErrorKind};

/// A channel over the game's own transport: a function that sends a request's bytes and returns the reply's.
pub struct ChannelOrigin<F> {
    token: String,
    exchange: F,
}

impl<F: FnMut(&[u8]) -> io::Result<Vec<u8>>> ChannelOrigin<F> {
    /// `token` may be empty for a channel that has none.
    pub fn new(token: impl Into<String>, exchange: F) -> Self {
        Self { token: token.into(), exchange }
    }
}

impl<F: FnMut(&[u8]) -> io::Result<Vec<u8>>> DebugOrigin for ChannelOrigin<F> {
    fn ask(&mut self, message: &DebugMessage) -> Result<DebugReply, DebugError> {
        let reply = (self.exchange)(&message.encode(&self.token)?);
        DebugReply::decode(
            &reply.map_err(|error| DebugError::new(DebugErrorKind::Unreachable, error.to_string()))?,
        )
    }
}

impl<F> fmt::Debug for ChannelOrigin<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ChannelOrigin").finish_non_exhaustive()
    }
}

/// A channel over TCP, to a game that [listens](crate::Debugger::listen). Each request waits for the game's next
/// update. It connects when it first needs to, and again after any failure.
pub struct DebugClient {
    address: SocketAddr,
    token: String,
    timeout: Duration,
    stream: Option<TcpStream>,
}

impl DebugClient {
    /// It gives up on a game that is silent for five seconds.
    pub fn new(address: SocketAddr, token: impl Into<String>) -> Self {
        Self { address, token: token.into(), timeout: Duration::from_secs(5), stream: None }
    }

    /// Gives up after that long instead.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, stream: None, ..self }
    }

    fn connect(&self) -> io::Result<TcpStream> {
        let stream = TcpStream::connect_timeout(&self.address, self.timeout)?;
        stream.set_read_timeout(Some(self.timeout))?;
        stream.set_write_timeout(Some(self.timeout))?;
        stream.set_nodelay(true)?;
        Ok(stream)
    }

    fn exchange(&mut self, request: &[u8]) -> io::Result<(TcpStream, Vec<u8>)> {
        let mut stream = self.stream.take().map_or_else(|| self.connect(), Ok)?;
        stream.write_all(request)?;
        let mut reply = Vec::new();
        (&stream).take(HEADER_BYTES as u64).read_to_end(&mut reply)?;
        if let Ok(Some((_, length))) = measure(&reply, MAX_REPLY_BYTES) {
            (&stream).take((length - HEADER_BYTES) as u64).read_to_end(&mut reply)?;
        }
        Ok((stream, reply))
    }
}

impl DebugOrigin for DebugClient {
    fn ask(&mut self, message: &DebugMessage) -> Result<DebugReply, DebugError> {
        let (stream, reply) = self.exchange(&message.encode(&self.token)?).map_err(|error| {
            let is_silent = matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut);
            let cause =
                if is_silent { "the game did not answer in time".to_owned() } else { error.to_string() };
            DebugError::new(DebugErrorKind::Unreachable, format!("cannot reach {}: {cause}", self.address))
        })?;
        let reply = DebugReply::decode(&reply);
        let was_understood = |error: &DebugError| {
            matches!(
                error.kind,
                DebugErrorKind::ReadOnly | DebugErrorKind::UnknownAgent | DebugErrorKind::Invalid
            )
        };
        self.stream = reply.as_ref().err().is_none_or(was_understood).then_some(stream);
        reply
    }
}

impl fmt::Debug for DebugClient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DebugClient").field("address", &self.address).finish_non_exhaustive()
    }
}

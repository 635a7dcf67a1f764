//! The host's end of the TCP transport. It has no thread and no clock, and never waits.
//!
//! `TcpStream::write` raises no SIGPIPE, whatever the process does about signals. `write_vectored` may.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};

use super::wire::{MAX_REQUEST_BYTES, measure};
use super::{DebugChannel, LocalOrigin};

/// How many clients that have shown the token are kept, and how many others. The longest silent goes first.
const MOST_CLIENTS: usize = 8;
/// In one poll, for one client.
const MOST_REQUESTS: usize = 8;
const READ_BYTES: usize = 4096;

#[derive(Debug)]
pub(crate) struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
    clients: Vec<Client>,
    polls: u64,
}

#[derive(Debug)]
struct Client {
    stream: TcpStream,
    received: Vec<u8>,
    /// The one reply under way, and how much of it has gone. No request is read until it all has.
    reply: Vec<u8>,
    sent: usize,
    is_trusted: bool,
    /// It has had its last reply. What it still sends is dropped, since closing on that could lose the reply.
    is_refused: bool,
    /// The poll in which it connected or was last served.
    heard: u64,
}

impl Server {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener, clients: Vec::new(), polls: 0 })
    }

    /// Whether any that has shown the token is connected.
    pub(crate) fn has_clients(&self) -> bool {
        self.clients.iter().any(|client| client.is_trusted)
    }

    pub(crate) fn poll(&mut self, channel: &DebugChannel, origin: &mut LocalOrigin<'_>) {
        self.polls += 1;
        for stream in self.listener.incoming().take(MOST_CLIENTS).map_while(Result::ok) {
            self.clients.extend(Client::new(stream, self.polls));
        }
        self.clients.retain_mut(|client| {
            channel.enabled
                && client
                    .serve(channel, origin, self.polls)
                    .is_none_or(|end| matches!(end.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted))
        });
        self.clients.sort_by_key(|client| std::cmp::Reverse(client.heard));
        let mut counts = [0; 2];
        self.clients.retain(|client| {
            counts[usize::from(client.is_trusted)] += 1;
            counts[usize::from(client.is_trusted)] <= MOST_CLIENTS
        });
    }
}

impl Client {
    fn new(stream: TcpStream, heard: u64) -> Option<Self> {
        stream.set_nonblocking(true).and_then(|()| stream.set_nodelay(true)).ok()?;
        let (received, reply) = Default::default();
        Some(Self { stream, received, reply, sent: 0, is_trusted: false, is_refused: false, heard })
    }

    /// Returns what stopped it before its share was used up.
    fn serve(
        &mut self,
        channel: &DebugChannel,
        origin: &mut LocalOrigin<'_>,
        poll: u64,
    ) -> Option<io::Error> {
        let mut turn = || {
            self.send()?;
            if self.is_refused {
                return self.discard();
            }
            let length = self.receive()?;
            self.is_trusted = channel.admit(&self.received[..length], origin, &mut self.reply);
            self.received.drain(..length);
            (self.is_refused, self.sent, self.heard) = (!self.is_trusted, 0, poll);
            self.send()
        };
        (0..MOST_REQUESTS).find_map(|_| turn().err())
    }

    fn send(&mut self) -> io::Result<()> {
        while self.sent < self.reply.len() {
            self.sent += progress(self.stream.write(&self.reply[self.sent..])?)?;
            if self.is_refused && self.sent == self.reply.len() {
                self.stream.shutdown(Shutdown::Write)?;
            }
        }
        Ok(())
    }

    fn discard(&mut self) -> io::Result<()> {
        progress(self.stream.read(&mut [0; READ_BYTES])?).map(drop)
    }

    /// Reads until a request is whole or can only be refused, and returns how many bytes it has.
    fn receive(&mut self) -> io::Result<usize> {
        loop {
            match measure(&self.received, MAX_REQUEST_BYTES) {
                Ok(Some((_, length))) if length <= self.received.len() => return Ok(length),
                Ok(_) => {}
                Err(_) => return Ok(self.received.len()),
            }
            let mut bytes = [0; READ_BYTES];
            match self.stream.read(&mut bytes)? {
                0 => return progress(self.received.len()),
                count => self.received.extend_from_slice(&bytes[..count]),
            }
        }
    }
}

/// No bytes at all means that the other end has gone.
fn progress(bytes: usize) -> io::Result<usize> {
    if bytes == 0 { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(bytes) }
}

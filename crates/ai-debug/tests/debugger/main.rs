//! The debugger, through its public API.

mod breakpoints;
mod channel;
mod live;
mod looking;
mod model;
mod outlines;
mod overlay;
mod snapshots;
mod sockets;
mod support;
